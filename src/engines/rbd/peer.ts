/** Brings one pool's peer in line with its Secret. Baton removes only a peer that it added. */
import { messageOf } from '../../base/logger.ts';
import type { PeerOrder, PeerReport } from '../../protocol/mirror.ts';
import type { Ceph } from './ceph.ts';
import { EXIT, hasCode } from './ceph.ts';
import type { Ledger } from './ledger.ts';
import type { PoolInfo, PoolPeer } from './pool-info.ts';
import { otherSite, readPoolInfo, sourceIn } from './pool-info.ts';

export interface Site {
  ceph: Ceph;
  ledger: Ledger;
  /** For the files that lead to other sites. */
  directory: string;
  signal: AbortSignal;
}

export type Finding = Omit<PeerReport, 'id'>;

const invalid = (message: string): Finding => ({ state: 'Invalid', message });

const peerCommand = (pool: string, ...words: string[]): string[] =>
  ['rbd', 'mirror', 'pool', 'peer', words, `--pool=${pool}`].flat();

const holds = (peer: PoolPeer, { remote, direction }: PeerOrder): boolean =>
  peer.key === remote.key &&
  peer.mon_host === remote.monHost &&
  peer.client_name === remote.username &&
  peer.direction === direction;

async function askRemote({ directory, signal }: Site, { pool, remote }: PeerOrder): Promise<PoolInfo | Finding> {
  try {
    const info = await readPoolInfo(otherSite(directory, remote), pool, { signal });
    if (!info) return invalid(`pool: the other site has no pool ${pool}. Create it there, or correct the name`);
    return info.mode === 'disabled'
      ? invalid(`pool: the other site does not mirror ${pool}. Run baton mirror token there`)
      : info;
  } catch (error) {
    if (hasCode(error, EXIT.denied)) return invalid(`token: ${messageOf(error)}. Make a new token there`);
    return { state: hasCode(error, EXIT.timedOut) ? 'Unreachable' : 'Failed', message: messageOf(error) };
  }
}

async function importToken({ ceph, signal }: Site, { pool, direction, remote }: PeerOrder): Promise<void> {
  const token = { fsid: remote.fsid, client_id: remote.username.slice('client.'.length), key: remote.key };
  const input = Buffer.from(JSON.stringify({ ...token, mon_host: remote.monHost })).toString('base64');
  const command = peerCommand(pool, 'bootstrap', 'import', `--direction=${direction}`, '--token-path=-');
  await ceph.run(command, { signal, input });
  // An import gives an existing peer the new key and addresses, and leaves the rest as it was.
  const info = await readPoolInfo(ceph, pool, { signal });
  const peer = info && sourceIn(info);
  if (peer && peer.client_name !== remote.username)
    await ceph.run(peerCommand(pool, 'set', peer.uuid, 'client', remote.username), { signal });
  if (peer && peer.direction !== direction)
    await ceph.run(peerCommand(pool, 'set', peer.uuid, 'direction', direction), { signal });
}

export async function removeOwnPeer({ ceph, ledger, signal }: Site, pool: string): Promise<void> {
  const entry = await ledger.get(pool);
  if (!entry) return;
  const info = await readPoolInfo(ceph, pool, { signal });
  const peer = info?.peers.find(({ site_name }) => site_name === entry.site);
  if (peer) await ceph.run(peerCommand(pool, 'remove', peer.uuid), { signal });
  await ledger.drop(pool);
}

/**
 * `wasImported` keeps two sites from undoing each other for ever: each import also writes the other site's peer, and
 * Ceph itself changes a direction. So a token is imported once, and again only if its peer is gone.
 */
export async function tendPeer(
  site: Site,
  order: PeerOrder,
  { mayChange, wasImported }: { mayChange: boolean; wasImported: boolean },
): Promise<Finding> {
  const { ceph, ledger, signal } = site;
  const { pool, secretName } = order;
  const [local, remote] = await Promise.all([
    readPoolInfo(ceph, pool, { signal, withKeys: true }),
    askRemote(site, order),
  ]);
  if (!local) return invalid(`pool: this Ceph cluster has no pool ${pool}. Create it, or correct the name`);
  if ('state' in remote) return remote;

  const peer = sourceIn(local);
  const isSame = peer !== undefined && [remote.site_name, order.remote.fsid].includes(peer.site_name);
  const isInForce = isSame && (wasImported || holds(peer, order));
  const connected: Finding = { state: 'Connected', site: remote.site_name };
  if (!mayChange) return isInForce ? connected : { ...connected, state: 'Pending' };

  const entry = await ledger.get(pool);
  if (peer && !isSame) {
    const fix = `Ceph allows one: remove it with rbd mirror pool peer remove ${pool} ${peer.uuid}`;
    if (entry?.site !== peer.site_name)
      return invalid(`pool: ${pool} has the peer ${peer.site_name}, which Baton did not add. ${fix}`);
    await removeOwnPeer(site, pool);
  }
  if (!isSame || (entry && entry.secretName !== secretName))
    await ledger.put(pool, { secretName, site: remote.site_name });
  if (!isInForce) await importToken(site, order);
  return connected;
}
