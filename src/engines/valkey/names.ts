export const PORT = 6379;

/** The port for TLS, on which members replicate. */
export const memberPort = (clientPort: number): number => clientPort + 1;

/** Valkey's own name for the user of a client that sends only a password. */
export const APPLICATION = 'default';

export const ADMINISTRATOR = 'baton';

export const FOLLOWER_PREFIX = 'baton-';

/**
 * The leader's user for one follower. Only one epoch's leader ever has it, so no other server can feed that follower,
 * and a follower with an old order, or on a volume that was replaced, cannot keep a leader writable.
 */
export const followerUser = (epoch: number, volumeId: string): string => `${FOLLOWER_PREFIX}${epoch}-${volumeId}`;

/** Valkey has no detached state. A replica of a port that cannot exist is read-only, and keeps its offset. */
export const NOBODY = ['127.0.0.1', '0'];

/** A number of followers that no leader has. */
export const MORE_THAN_EXIST = 1000;

/** Inside the run directory. */
export const RUN_FILE = { config: 'valkey.conf', socket: 'valkey.sock', programs: 'bin' } as const;
