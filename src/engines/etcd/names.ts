export const CLIENT_PORT = 2379;
export const PEER_PORT = 2380;
/** Both on loopback only. The first is the agent's way into etcd, and on the second it lets administrators in. */
export const LOCAL_PORT = 2377;
export const ADMIN_PORT = 2378;
export const ADMIN_URL = `https://localhost:${ADMIN_PORT}`;

/** The name of both the application's user and its role. */
export const APPLICATION = 'app';
export const ROOT = 'root';

export const peerUrl = (member: string, domain: string): string => `https://${member}.${domain}:${PEER_PORT}`;
