export const CLIENT_PORT = 2379;
export const PEER_PORT = 2380;
/** On loopback only. The members' certificate is an administrator there. */
export const ADMIN_URL = 'https://localhost:2378';

/** The name of both the application's user and its role. */
export const APPLICATION = 'app';
export const ROOT = 'root';

export const peerUrl = (member: string, domain: string): string => `https://${member}.${domain}:${PEER_PORT}`;
