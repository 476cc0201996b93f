import { describe, expect, test } from 'vitest';
import { encodeFields } from '../control/secrets.ts';
import { gateOf } from './gate.ts';
import { peersOf } from './peers.ts';
import { sourceFromRook } from './rook.ts';
import { cephxKeyLike } from './secrets.ts';
import { heldTo, sourceFromSecret } from './source.ts';

const fsid = '11111111-2222-3333-4444-555555555555';
const key = 'AQAAAAAAAAAAABAAAQIDBAUGBwgJCgsMDQ4PEA==';
const access = { fsid, monHost: '10.0.0.1:6789,10.0.0.2:6789', username: 'client.admin', key };
const secret = (fields) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'x' }, data: encodeFields(fields) });

describe("a Secret with Ceph's access", () => {
  test('may have line ends, and a user without its prefix', () => {
    const given = secret({ ...access, username: 'admin', key: `${key}\n` });
    expect(sourceFromSecret('ceph', given, 'image')).toEqual({ access, image: 'image' });
  });

  test.each([
    [{ key: '' }, 'key is missing'],
    [{ key: 'hunter2' }, 'key is no cephx key'],
    [{ monHost: 'a\nkeyring = /elsewhere' }, 'monHost is no list of addresses'],
    [{ username: 'x]\n[client.y' }, 'username is no cephx user'],
    [{ fsid: 'ceph' }, 'fsid is no UUID'],
  ])('is refused with %j, without repeating it', (change, fault) => {
    const { wait } = sourceFromSecret('ceph', secret({ ...access, ...change }), 'image');
    expect(wait).toMatchObject({ reason: 'InvalidSpec', message: expect.stringContaining(fault) });
    expect(wait.message).not.toMatch(/hunter2|elsewhere/);
  });
});

describe("Rook's objects", () => {
  const rook = (mon, more = {}, spec = {}) => ({
    cluster: {
      metadata: {},
      spec: { cephVersion: { image: 'v1' }, ...spec },
      status: { ceph: { health: 'HEALTH_OK' } },
    },
    mon: secret({ fsid, ...mon }),
    endpoints: { data: { data: 'b=10.0.0.2:6789,a=10.0.0.1:6789' } },
    ...more,
  });

  test.each([
    ['today', rook({ 'ceph-username': 'client.admin', 'ceph-secret': key })],
    ['before it stored a user', rook({ 'admin-secret': key })],
    [
      'for an old external cluster',
      rook({ 'admin-secret': 'admin-secret' }, { operatorCredentials: secret({ userID: 'admin', userKey: key }) }),
    ],
  ])('give the access as Rook writes it %s', (_, objects) => {
    expect(sourceFromRook('rook', objects, undefined)).toEqual({ access, image: 'v1', runsSameImage: true });
  });

  test('of an external cluster need an image, whose version is compared', () => {
    const external = rook({ 'ceph-secret': key }, {}, { cephVersion: {}, external: { enable: true } });
    expect(sourceFromRook('rook', external, undefined).wait.reason).toBe('InvalidSpec');
    expect(sourceFromRook('rook', external, 'mine')).toEqual({ access, image: 'mine', runsSameImage: false });
  });
});

describe('the gate', () => {
  const facts = (daemonVersion, more = {}) => ({
    fsid,
    errors: [],
    versions: { mon: ['18.2.10'] },
    daemonVersion,
    ...more,
  });

  test.each([
    [facts('18.2.10'), undefined],
    [facts('18.2.9'), 'warning'],
    [facts('18.1.20'), 'warning'],
    [facts('18.2.11'), 'VersionRefused'],
    [facts('19.0.0'), 'VersionRefused'],
    [facts('17.2.8'), 'VersionRefused'],
    [facts('unknown'), 'VersionRefused'],
    [facts('18.2.10', { versions: { mon: ['18.2.10'], osd: ['18.2.9'] } }), 'CephUpgrading'],
    [facts('18.2.10', { errors: ['MDS_ALL_DOWN', 'MGR_MODULE_ERROR'] }), undefined],
    [facts('18.2.10', { errors: ['MDS_ALL_DOWN', 'OSD_FULL'] }), 'CephNotReady'],
    [facts('18.2.10', { fsid: 'another' }), 'InvalidSpec'],
  ])('of an external cluster, given %j, says %s', (given, verdict) => {
    const { wait, warning } = gateOf({ access }, given);
    expect(wait?.reason ?? (warning && 'warning')).toBe(verdict);
  });

  test("takes another version in Rook's own image for an upgrade", () => {
    expect(gateOf({ access, runsSameImage: true }, facts('19.2.0')).wait.reason).toBe('CephUpgrading');
  });
});

describe('peers', () => {
  const json = (change = {}) =>
    JSON.stringify({ fsid, client_id: 'peer', key, mon_host: '[v2:a:1]', namespace: 'rook', ...change });
  const read = (secrets) =>
    peersOf({ spec: { peers: { secretNames: Object.keys(secrets) } } }, (name) => secret(secrets[name]), 'own');

  test("take Rook's token, wrapped or not", () => {
    const token = btoa(json()).replaceAll(/.{76}/g, '$&\n');
    const remote = { fsid, username: 'client.peer', key, monHost: '[v2:a:1]' };
    expect(read({ a: { token, pool: 'rbd\n' } })).toEqual([
      { secretName: 'a', pool: 'rbd', direction: 'rx-tx', remote },
    ]);
  });

  test.each([
    [{ token: json() }, 'once too few'],
    [{ token: btoa(json({ mon_host: 'a\n[client]' })) }, 'its monHost is no list of addresses'],
    [{ pool: 'rbd/namespace' }, 'with no / or @'],
  ])('refuse %j', (change, message) => {
    const peers = read({ a: { token: btoa(json()), pool: 'rbd', ...change } });
    expect(peers).toMatchObject([{ state: 'Invalid', message: expect.stringContaining(message) }]);
  });

  test('refuse the second for one pool', () => {
    const fields = { token: btoa(json()), pool: 'rbd' };
    expect(read({ a: fields, b: fields })).toMatchObject([{ remote: {} }, { secretName: 'b', state: 'Invalid' }]);
  });
});

test("the daemons' key has the type and the length of the admin's, and nothing else of it", () => {
  const longer = Buffer.concat([Buffer.from([2, 0, 9, 9, 9, 9, 9, 9, 9, 9, 32, 0]), Buffer.alloc(32, 7)]);
  const made = Buffer.from(cephxKeyLike(longer.toString('base64'), 'any'), 'base64');
  expect([made.length, ...made.subarray(0, 12)]).toEqual([44, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, 0]);
  expect(made.includes(Buffer.alloc(4, 7))).toBe(false);
});

test('an RbdMirror keeps to the Ceph cluster that has its user', () => {
  expect([heldTo(undefined, { access }), heldTo(fsid, { access })]).toEqual([{ access }, { access }]);
  expect(heldTo('another', { access })).toEqual({ wait: { reason: 'InvalidSpec', message: expect.any(String) } });
});
