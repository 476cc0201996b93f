import { waitFor } from '../../src/check/waiting.ts';
import { folderAt, namesIn } from '../../tools/testbed/backups.ts';

export const leaderOf = async (database) => (await database.leader()).metadata.name;

export const onLeader = async (database, statement) => database.sql(await leaderOf(database), statement);

export const nowOn = (database) =>
  onLeader(database, `select to_char(clock_timestamp(), 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')`);

export const datasetFolder = async (database, repository) =>
  folderAt(repository).within(
    (await database.until('to know its bucket', ({ status }) => status.backup)).status.backup.dataset,
  );

/** Ends the leader's segment, and gives its name. */
export const switchSegment = (database) => onLeader(database, 'select pg_walfile_name(pg_switch_wal())');

export async function untilArchived(database, repository) {
  const [segment, dataset] = [await switchSegment(database), await datasetFolder(database, repository)];
  await waitFor(`${segment} to be archived`, async () =>
    (await namesIn(dataset.within('log'))).some((name) => name.startsWith(segment)),
  );
  return segment;
}
