import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { applicationSecretName } from '../../../src/api/names.ts';
import { agentPage, kubectl, signalProcesses } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { rolesOf } from '../operating.ts';

const ENGINES = [
  {
    engine: 'postgres',
    unit: 'bytes',
    whoAmI: [['-Atc', 'select current_user'], 'app'],
    write: ['-c', 'create table if not exists t (); insert into t default values'],
    forbidden: [['-c', 'create role other'], 'permission denied'],
  },
  {
    engine: 'valkey',
    unit: 'bytes',
    whoAmI: [['-e', 'acl', 'whoami'], 'default'],
    write: ['-e', 'incr', 'count'],
    forbidden: [['-e', 'config', 'get', 'dir'], 'NOPERM'],
  },
  {
    engine: 'etcd',
    unit: 'entries',
    whoAmI: [['user', 'get', 'app'], 'User: app\nRoles: app'],
    write: ['put', 'any', 'value'],
    forbidden: [['user', 'list'], 'permission denied'],
  },
];

describe.each(ENGINES)('the agents of $engine', ({ engine, unit, whoAmI, write, forbidden }) => {
  const database = new Database(`agents-${engine}`, engine);
  const members = [0, 1, 2].map((ordinal) => `${database.setName}-${ordinal}`);
  let command;
  const client = (member, args) => kubectl(['exec', member, '--', ...command, ...args]);

  beforeAll(async () => {
    command = JSON.parse(await kubectl(['get', 'ben', engine, '-o', 'json'])).spec.components[engine].client;
    await database.create();
    await database.untilConverged();
  });
  afterAll(() => database.removeWithData());

  test('the client logs in as the application, and passes its failure on', async () => {
    const { leader } = await rolesOf(database);
    expect(await client(leader, whoAmI[0])).toBe(whoAmI[1]);
    await expect(client(leader, forbidden[0])).rejects.toThrow(forbidden[1]);
  });

  test('every position moves with a write, and the observation does not', async () => {
    const { leader, followers } = await rolesOf(database);
    await waitFor('the password to be seen', async () => (await agentPage(leader, 'observation')).passwordVersion);
    const [observation, before] = [await agentPage(leader, 'observation'), await agentPage(leader, 'replication')];
    expect(before.unit).toBe(unit);
    expect(before.followers?.map(({ name }) => name).sort()).toEqual(engine === 'etcd' ? undefined : followers);
    await client(leader, write);
    for (const member of members) {
      const moved = async () => BigInt((await agentPage(member, 'replication')).position) - BigInt(before.position);
      await waitFor(`${member} to move on`, async () => (await moved()) > 0n);
      expect(await moved()).toBeLessThan(2n ** 24n);
    }
    // The volume is on the machine's own disk, which others fill too.
    expect(await agentPage(leader, 'observation')).toEqual({ ...observation, usedPercent: expect.any(Number) });
  });

  test("a member takes a new password as soon as it reports its version, and after the leader's agent restarts", async () => {
    const patch = JSON.stringify({ stringData: { password: `it's "new" $(1)` } });
    const secret = ['secret', applicationSecretName(database.setName)];
    const { uri } = await database.credentials();
    await kubectl(['patch', ...secret, '-p', patch]);
    await waitFor('the uri to follow the password', async () => (await database.credentials()).uri !== uri);
    const version = await kubectl(['get', ...secret, '-o', 'jsonpath={.metadata.resourceVersion}']);
    const expectInForce = async (member) => {
      const isReported = async () => {
        const { passwordVersion, ready } = await agentPage(member, 'observation').catch(() => ({}));
        return ready && passwordVersion === version;
      };
      await waitFor(`${member} to report the version`, isReported);
      expect(await client(member, whoAmI[0])).toBe(whoAmI[1]);
    };
    await Promise.all(members.map(expectInForce));

    const leader = await database.leader();
    signalProcesses(leader, /agent\.cjs run/, 'SIGKILL');
    await waitFor('the agent to restart', async () => {
      const pod = (await database.pods()).find(({ metadata }) => metadata.uid === leader.metadata.uid);
      return pod.status.containerStatuses[0].restartCount > 0;
    });
    await database.untilConverged();
    // A former leader closes its sessions once, which has to be over by the time that it is ready.
    if (engine === 'postgres') await client(leader.metadata.name, ['-c', 'select pg_sleep(3)']);
    await Promise.all(members.map(expectInForce));
  });
});
