/** Reads the peers' Secrets, which have Rook's format. No message repeats a token. */
import { z } from 'zod';
import type { PeerStatus, RbdMirror } from '../api/rbd-mirror.ts';
import { direction, rbdName } from '../api/rbd-mirror.ts';
import { parseJson } from '../base/json.ts';
import { fieldOf } from '../control/secrets.ts';
import type { Secret } from '../kube/objects.ts';
import type { CephAccess, PeerOrder } from '../protocol/mirror.ts';
import { absenceOf, parseAccess } from './source.ts';

export type Peer = PeerOrder | PeerStatus;

export const isReadable = (peer: Peer): peer is PeerOrder => 'remote' in peer;

const token = z.object({ fsid: z.string(), client_id: z.string(), key: z.string(), mon_host: z.string() });

const decoded = (text: string): string => Buffer.from(text, 'base64').toString();

const tokenIn = (json: string): z.infer<typeof token> | undefined => parseJson(token, json);

function remoteIn(text: string): CephAccess | string {
  const found = tokenIn(decoded(text));
  if (found) {
    const { fsid, mon_host: monHost, client_id, key } = found;
    const access = parseAccess({ fsid, monHost, username: `client.${client_id}`, key });
    return typeof access === 'string' ? `its ${access.replace(/:.*/, '')}. Make it anew at the other site` : access;
  }
  if (tokenIn(decoded(decoded(text))))
    return 'it is in base64 once too often. Under stringData, write it as Ceph printed it';
  if (tokenIn(text)) return 'it is in base64 once too few. Write it under stringData, as Ceph printed it';
  return 'it is no bootstrap token. Make one at the other site, with baton mirror token';
}

function readPeer(secretName: string, secret: Secret | undefined, ownFsid: string | undefined): Peer {
  const [text, named, way = 'rx-tx'] = ['token', 'pool', 'direction'].map((key) => fieldOf(secret, key)?.trim());
  const pool = rbdName.safeParse(named).data;
  const invalid = (message: string): PeerStatus => ({ secretName, pool, state: 'Invalid', message });
  if (!secret) return invalid(absenceOf(secretName));
  if (!text) return invalid('token: the Secret has no such key. Make one at the other site, with baton mirror token');
  if (!named) return invalid("pool: the Secret has no such key. Add it, with the pool's name");
  if (pool === undefined) return invalid('pool: write a name of up to 128 characters, with no / or @');
  const parsed = direction.safeParse(way);
  if (!parsed.success) return invalid('direction: write rx-tx or rx-only, or leave it out');
  const remote = remoteIn(text);
  if (typeof remote === 'string') return invalid(`token: ${remote}`);
  if (remote.fsid === ownFsid) return invalid("token: it is this site's own. Use one that was made at the other site");
  return { secretName, pool, direction: parsed.data, remote };
}

export function peersOf(
  { spec }: RbdMirror,
  secretNamed: (name: string) => Secret | undefined,
  ownFsid: string | undefined,
): Peer[] {
  const all = [...new Set(spec.peers?.secretNames)].map((name) => readPeer(name, secretNamed(name), ownFsid));
  return all.map((peer): Peer => {
    const first = all.find((other) => isReadable(other) && other.pool === peer.pool);
    if (!isReadable(peer) || first === peer) return peer;
    const message = `pool: the Secret ${first?.secretName} is for ${peer.pool} too. Ceph allows one peer, so remove either`;
    return { secretName: peer.secretName, pool: peer.pool, state: 'Invalid', message };
  });
}
