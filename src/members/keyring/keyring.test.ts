import { generateKeyPairSync, X509Certificate } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { issuer } from '../../../tools/testbed/keyrings.ts';
import { traitsOf } from '../../api/drivers.ts';
import { encodeFields, fieldOf } from '../../control/secrets.ts';
import { Timers } from '../../control/timers.ts';
import { readingOf } from './contents.ts';
import { planKeyring } from './plan.ts';
import { renewed } from './renewal.ts';

const DAY_MS = 86_400_000;
const START = Date.parse('2030-01-01T00:00:00Z');
const brief = { ...issuer, lifetimeMs: 30 * DAY_MS, authorityLifetimeMs: 120 * DAY_MS };

class Bench {
  keyring;
  offered;
  obstacle;
  day = 0;
  issuer = brief;
  observation = {};
  set = { metadata: { name: 'db', namespace: 'ns' }, spec: {} };

  /** Gives whether the keyring was written. */
  async pass() {
    const { set, keyring } = this;
    const date = new Date(START + this.day * DAY_MS);
    const members = [
      { pod: {}, observation: { keyringSerial: keyring && readingOf(keyring).serial, ...this.observation } },
    ];
    const policy = { traits: traitsOf({ driver: 'postgres' }) };
    const snapshot = { set, keyring, date, members, policy, dependents: [], watchedSecret: () => this.offered };
    const { renewal, obstacle } = planKeyring(snapshot, 'cluster.local', new Timers(undefined, 0));
    this.obstacle = obstacle;
    if (renewal) this.keyring = await renewed(set, keyring, renewal, this.issuer, date);
    return renewal !== undefined;
  }

  field(name) {
    return fieldOf(this.keyring, name);
  }

  /** Whether someone who has these authorities accepts that certificate today. */
  accepts(authorities, name) {
    const isCurrent = ({ validTo }) => Date.parse(validTo) > START + this.day * DAY_MS;
    const leaf = new X509Certificate(this.field(name));
    const all = authorities.match(/-----BEGIN[^]+?-----END CERTIFICATE-----/g).map((pem) => new X509Certificate(pem));
    return isCurrent(leaf) && all.some((one) => isCurrent(one) && leaf.checkIssued(one) && leaf.verify(one.publicKey));
  }

  offer(fields) {
    this.set.spec.tls = { secretName: 'own' };
    this.offered = fields && { data: encodeFields(fields) };
  }
}

test('over three authorities, a client whose ca.crt is two weeks old accepts every certificate', async () => {
  const bench = new Bench();
  const [bundles, keys, secrets] = [[], new Set(), new Set()];
  let writes = 0;
  for (; bench.day < 240; bench.day++) {
    writes += Number(await bench.pass());
    expect(await bench.pass()).toBe(false);
    bundles.push(bench.field('ca.crt'));
    for (const name of ['tls.crt', 'serving.crt', 'operator.crt'])
      expect(bench.accepts(bundles.at(-15) ?? bundles[0], name), `${name} on day ${bench.day}`).toBe(true);
    keys.add(bench.field('ca.key'));
    secrets.add(bench.field('shared.key'));
  }
  expect([keys.size, secrets.size, writes]).toEqual([3, 1, 12]);
});

test('after the life of authorities is cut, a successor still outlasts its wait to sign', async () => {
  const bench = new Bench();
  await bench.pass();
  bench.issuer = { ...brief, lifetimeMs: 4 * DAY_MS, authorityLifetimeMs: 12 * DAY_MS };
  for (; bench.day < 150; bench.day++) {
    const trusted = bench.field('ca.crt');
    await bench.pass();
    expect(bench.accepts(trusted, 'tls.crt'), `day ${bench.day}`).toBe(true);
  }
});

test('a successor signs only once every engine trusts it, or when time runs out', async () => {
  const bench = new Bench();
  await bench.pass();
  const first = bench.field('ca.key');
  bench.observation = { hasStaleKeyring: true };
  for (bench.day of [81, 101, 109]) await bench.pass();
  expect(bench.field('ca.key')).toBe(first);
  bench.day = 111;
  await bench.pass();
  expect(bench.field('ca.key')).not.toBe(first);
});

test('a keyring that expired while no operator ran is valid again in two passes', async () => {
  const bench = new Bench();
  await bench.pass();
  bench.day = 500;
  expect([await bench.pass(), await bench.pass(), await bench.pass()]).toEqual([true, true, false]);
  expect(bench.accepts(bench.field('ca.crt'), 'tls.crt')).toBe(true);
});

test('format 1 keeps all that running members hold, and their key becomes the shared secret', async () => {
  const bench = new Bench();
  await bench.pass();
  const kept = ['ca.crt', 'ca.key', 'tls.crt', 'tls.key', 'operator.crt', 'operator.key'];
  const data = Object.fromEntries(kept.map((name) => [name, bench.keyring.data[name]]));
  bench.keyring = { metadata: { name: 'db-keyring', creationTimestamp: new Date(START).toISOString() }, data };
  expect([await bench.pass(), await bench.pass()]).toEqual([true, false]);
  expect(bench.keyring.data).toMatchObject({ ...data, 'shared.key': data['tls.key'] });
  expect(bench.accepts(bench.field('ca.crt'), 'serving.crt')).toBe(true);
});

describe("a user's certificate", async () => {
  const term = { from: START, until: START + 10 * DAY_MS };
  const [signer, stranger] = await Promise.all(['a', 'b'].map((name) => issuer.issue({ name, ...term })));
  const secretOf = async (request) => {
    const { certificate, key } = await issuer.issue({
      name: 'own',
      signer,
      hosts: ['*.db-members.ns.svc'],
      ...term,
      ...request,
    });
    return { 'tls.crt': certificate, 'tls.key': key, 'ca.crt': signer.certificate };
  };
  const good = await secretOf({});
  const keyOfAnotherKind = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });

  test.each([
    ['there is no Secret own with the label', undefined],
    ['does not belong to', { ...good, 'tls.key': stranger.key }],
    ['and its key in tls.key', { ...good, 'tls.key': '' }],
    ['does not belong to', { ...good, 'tls.key': keyOfAnotherKind }],
    ['needs a certificate in tls.crt', { ...good, 'tls.crt': 'text' }],
    ['must also name *.db-members.ns.svc', await secretOf({ hosts: ['db.ns.svc'] })],
    ["needs its certificate's root in ca.crt", { ...good, 'ca.crt': stranger.certificate }],
    ['is not for servers', await secretOf({ hosts: undefined, isClient: true })],
    ['valid only from', await secretOf({ from: START + DAY_MS })],
    ['holds over 64 KiB', { ...good, 'ca.crt': signer.certificate.repeat(200) }],
  ])('is refused where %s, and the last good one serves until it expires', async (advice, bad) => {
    const bench = new Bench();
    bench.offer(good);
    await bench.pass();
    expect([bench.obstacle, bench.field('serving.key').trim()]).toEqual([undefined, good['tls.key'].trim()]);
    expect(bench.accepts(bench.field('serving-ca.crt'), 'serving.crt')).toBe(true);
    bench.offer(bad);
    expect([await bench.pass(), bench.obstacle]).toEqual([false, expect.stringContaining(advice)]);
    bench.day = 11;
    await bench.pass();
    expect(bench.accepts(bench.field('ca.crt'), 'serving.crt')).toBe(true);
  });

  test('reaches the engine as plain PEM, however it was saved', async () => {
    const bench = new Bench();
    const asOnWindows = ([name, text]) => [name, `\uFEFF${text.replaceAll('\n', '\r\n')}`];
    bench.offer(Object.fromEntries(Object.entries(good).map(asOnWindows)));
    await bench.pass();
    expect([bench.obstacle, bench.field('serving.key').trim()]).toEqual([undefined, good['tls.key'].trim()]);
    expect(bench.field('serving.crt').trim()).toBe(good['tls.crt'].trim());
  });

  test('never becomes an authority of the members', async () => {
    const bench = new Bench();
    bench.offer(good);
    await bench.pass();
    expect(bench.accepts(bench.field('ca.crt'), 'serving.crt')).toBe(false);
  });
});
