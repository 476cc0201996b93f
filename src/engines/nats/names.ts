import { createHash } from 'node:crypto';

export const CLIENT_PORT = 4222;
export const ROUTE_PORT = 6222;
export const LEAF_PORT = 7422;
/** On loopback only, since it asks for no login. */
export const MONITOR_PORT = 8222;
export const COMPANION_PORT = { client: 4223, route: 6223, monitor: 8223 } as const;

export const CLUSTER = 'baton';
export const ACCOUNT = { application: 'APP', system: 'SYS', scratch: 'BATON' } as const;
export const USER = { application: 'app', system: 'baton', leaf: 'leaf', scratch: 'scratch' } as const;

/**
 * JetStream knows a server by its name, and never takes back one that it has removed. So the name is the volume's:
 * a member that returns empty is a new server, which owes nobody a vote.
 */
export const serverName = (member: string, volumeId: string): string => `${member}_${volumeId}`;

export const memberOf = (server: string): string => server.split('_', 1)[0] ?? server;

const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

/** A leader that has not met a server since it started knows it only by this. */
export function peerIdOf(server: string): string {
  const digest = createHash('sha256').update(server).digest();
  return Array.from(digest.subarray(0, 8), (byte) => DIGITS[byte % DIGITS.length]).join('');
}

/** The cores' one parameter that is Baton's own, and no setting of nats-server's. */
export const ALLOW_LOSSY_MOVES = 'allow_lossy_moves';
