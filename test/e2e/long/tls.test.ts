import { X509Certificate } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { keyringName } from '../../../src/api/names.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { fieldOf } from '../../../src/control/secrets.ts';
import { secrets } from '../../../src/kube/kinds.ts';
import { issueCertificate } from '../../../src/operator/certificates.ts';
import { up } from '../../../tools/lab/lab.ts';
import { api, baton, kubectl } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { failedWrites, notUpToDate, podUids } from '../expectations.ts';
import { enforceRestricted, outcomeOfWrite, placesShowing, upgradeChart } from '../security.ts';

const CANARY = 'canary-4f1d';
const PASSWORD = `${CANARY} it's "so"\n$(id) \\ ü@:/`;

const databaseOf = (name, engine) =>
  new Database(`${name}-${engine}`, engine, { component: ['nats', 'emqx'].includes(engine) ? 'core' : engine });
const failures = ({ entries }) => failedWrites(entries);
const keyringField = async ({ ref, setName }, field) =>
  fieldOf(await api().get(secrets, { ...ref, name: keyringName(setName) }), field);

/** As cert-manager writes it. */
async function certificateFor(hosts) {
  const term = { from: Date.now(), until: Date.now() + 3_600_000 };
  const signer = await issueCertificate({ name: 'company', ...term });
  const { certificate, key } = await issueCertificate({ name: 'own', signer, hosts, ...term });
  return { 'tls.crt': certificate, 'tls.key': key, 'ca.crt': signer.certificate };
}

beforeAll(enforceRestricted);

describe.each(['postgres', 'valkey', 'etcd', 'nats', 'emqx'])(
  '%s under tls.mode Required (emqx is a stand-in)',
  (engine) => {
    const database = databaseOf('tls', engine);
    let writer;
    beforeAll(async () => {
      const { secretRef } = await database.putDocuments('own', { password: `${PASSWORD} first` });
      const spec = { tls: { mode: 'Required' }, credentials: { secretName: secretRef.name } };
      await database.create({ replicas: 3 }, engine === 'nats' ? { leaf: { replicas: 1 } } : {}, spec);
      await database.untilConverged();
    });
    afterAll(() => database.removeWithData());

    test('takes a client only over TLS, and only with the password', async () => {
      const credentials = await database.credentials();
      expect(credentials.password).toBe(`${PASSWORD} first`);
      writer = await database.startWriter();
      const { port } = (await database.cluster()).status.pinned.components[database.setName.split('-').at(-1)];
      const host = (await database.pods())[0].status.podIP;
      expect(await outcomeOfWrite(engine, { ...credentials, host, port: String(port), uri: '' })).toBe('failed');
      expect(await outcomeOfWrite(engine, { ...credentials, username: undefined, password: undefined })).toBe('failed');
      expect(await outcomeOfWrite(engine, { ...credentials, password: 'wrong' })).toBe('failed');
    });

    test("serves the user's own certificate, and keeps it when the next is bad", async () => {
      const before = await podUids(database);
      const { host } = await database.credentials();
      const own = await certificateFor([host, `*.${database.setName}-members.default.svc`]);
      const { secretRef } = await database.putDocuments('certificate', own);
      await database.change({ tls: { secretName: secretRef.name } });
      const trustingOnlyOwn = async () =>
        outcomeOfWrite(engine, { ...(await database.credentials()), 'ca.crt': own['ca.crt'] });
      await waitFor('the certificate to be served', async () => (await trustingOnlyOwn()) === 'acknowledged');
      // NATS's cores take it by a restart.
      if (engine === 'nats')
        await waitFor(
          'the cores to restart',
          async () => Object.entries(await podUids(database)).every(([name, uid]) => before[name] !== uid),
          { everyMs: 1000 },
        );
      await database.untilConverged();
      if (engine !== 'nats') expect([await podUids(database), failures(writer)]).toEqual([before, []]);
      await database.putDocuments('certificate', { ...own, 'tls.key': (await certificateFor([host]))['tls.key'] });
      expect(await notUpToDate(database, 'Blocked')).toContain('does not belong to');
      expect(await trustingOnlyOwn()).toBe('acknowledged');
      await database.putDocuments('certificate', own);
      await database.untilConverged();
    });

    test('restarts every member under that certificate', async () => {
      await baton(['restart', database.ref.name]);
      await database.untilConverged();
      expect(await database.audit()).toMatchObject({ lost: [] });
    });

    test('takes a changed password, and shows it nowhere', async () => {
      await database.stopWriters();
      await database.putDocuments('own', { password: PASSWORD });
      const login = async () => outcomeOfWrite(engine, { ...(await database.credentials()), password: PASSWORD });
      await waitFor('the new password to be in force', async () => (await login()) === 'acknowledged');
      await database.untilConverged();
      expect(await placesShowing(CANARY)).toEqual([]);
    });
  },
);

describe('certificates with a life of two minutes', () => {
  const databases = ['postgres', 'valkey', 'etcd'].map((engine) => databaseOf('brief', engine));
  const each = (work) => Promise.all(databases.map(work));
  const until = (what, check) => waitFor(what, check, { timeoutMs: 300_000, everyMs: 1000 });
  let writers, before, authorities;

  beforeAll(async () => {
    await upgradeChart(['--set', 'certificates.lifetime=2m', '--set', 'certificates.authorityLifetime=5m']);
    await each((database) => database.create({}, {}, { tls: { mode: 'Required' } }));
    await each((database) => database.untilConverged());
    before = await each(podUids);
    authorities = await each(async (database) => (await database.credentials())['ca.crt']);
    writers = await each((database) => database.startWriter());
  });
  afterAll(async () => {
    await each((database) => database.removeWithData());
    await up();
  });

  test('roll over under load, with no failed write and no restart', async () => {
    const { validTo } = new X509Certificate(await keyringField(databases[2], 'serving.crt'));
    await until('the first certificates to expire', () => Date.now() > Date.parse(validTo) + 5000);
    expect(await each((database) => database.auditSoFar())).toMatchObject(databases.map(() => ({ lost: [] })));
    expect(writers.map(failures)).toEqual([[], [], []]);
    expect(await each(podUids)).toEqual(before);
  });

  test('get a new authority, for which only etcd restarts', { timeout: 400_000 }, async () => {
    const { validTo } = new X509Certificate(authorities[2]);
    await until('the first authority to expire', () => Date.now() > Date.parse(validTo) + 5000);
    await each((database) => database.untilConverged());
    const after = await each(podUids);
    expect([after.slice(0, 2), writers.slice(0, 2).map(failures)]).toEqual([before.slice(0, 2), [[], []]]);
    expect(Object.values(after[2]).filter((uid) => Object.values(before[2]).includes(uid))).toEqual([]);
    // Members and operators connect afresh, with nothing left of the first keyring.
    await kubectl(['delete', 'pods', '--all', '-n', 'baton-system']);
    for (const database of databases) await baton(['switchover', database.ref.name]);
    expect(await each((database) => database.audit())).toMatchObject(databases.map(() => ({ lost: [] })));
  });
});
