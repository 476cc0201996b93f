export const PORT = 5432;

export const SUPERUSER = 'postgres';

/** The user that applications log in as, and the database that it owns. */
export const APPLICATION = 'app';

/** Only the superuser can write there, so no user can plant an object that an extension's script would then run. */
export const EXTENSION_SCHEMA = 'extensions';

/** A follower's slot. It keeps the WAL that the other members would need if this one were promoted. */
export const STANDBY_SLOT = 'baton_standby';

/**
 * The leader's slot for one follower. Only one epoch's leader ever has it, so a follower with an old order,
 * or on a volume that was replaced, can neither receive WAL nor acknowledge it.
 */
export const followerSlot = (epoch: number, volumeId: string): string => `baton_${epoch}_${volumeId}`;

/** A base backup streams WAL too. Under a member's own name it would acknowledge writes. */
export const COPY_APPLICATION = 'baton_copy';
