import { expect } from 'vitest';
import { faultOf } from '../../src/control/conditions.ts';
import type { Database } from '../../tools/testbed/database.ts';
import { waitFor } from '../../src/check/waiting.ts';

/** Every acknowledged row is there, no refused one is, and all members hold the same. */
export async function expectNothingLost(database: Database) {
  const { acknowledged, lost, phantom } = await database.audit();
  expect({ lost, phantom }).toEqual({ lost: [], phantom: [] });
  expect(acknowledged).toBeGreaterThan(0);
  const members = (await database.pods()).map(({ metadata }) => metadata.name);
  const digest = (member) => database.sql(member, "select md5(string_agg(id, ',' order by id)) from ledger");
  await waitFor(
    'the members to hold equal data',
    async () => new Set(await Promise.all(members.map(digest))).size === 1,
  );
}

export async function podUids(database: Database) {
  return Object.fromEntries((await database.pods()).map(({ metadata }) => [metadata.name, metadata.uid]));
}

/** Waits until UpToDate is false for this reason, and gives its message. */
export async function notUpToDate(database: Database, reason: string) {
  const cluster = await database.until(`to report ${reason}`, (found) => faultOf(found, 'UpToDate')?.reason === reason);
  return faultOf(cluster, 'UpToDate').message;
}

/** Waits until the condition has this reason, and gives its message. */
export async function conditionWith(database: Database, type: string, reason: string) {
  const find = ({ status }) => status.conditions?.find((one) => one.type === type && one.reason === reason);
  return find(await database.until(`to report ${type}: ${reason}`, find)).message;
}

export const untilItSays = (database: Database, words: string) =>
  database.until(`to say "${words}"`, ({ status }) => status.message?.includes(words));

/** For any engine. */
export async function expectEveryWrite(database: Database) {
  const { acknowledged, lost } = await database.audit();
  expect(lost, database.ref.name).toEqual([]);
  expect(acknowledged).toBeGreaterThan(0);
}

export function eventWith(database: Database, reason: string) {
  return waitFor(`an Event ${reason}`, async () =>
    (await database.events()).findLast((event) => event.reason === reason),
  );
}

/** From the first stored write on: kube-proxy can route to a new Service a second or two after its Cluster is Ready. */
export function failedWrites(entries) {
  const first = entries.findIndex(({ outcome }) => outcome === 'acknowledged');
  return entries.slice(Math.max(first, 0)).filter(({ outcome }) => outcome !== 'acknowledged');
}
