import { request } from 'node:https';
import { z } from 'zod';
import type { DriverContext } from '../../agent/driver.ts';
import { memberCredentials } from '../../agent/keyring.ts';
import { exchange } from './exchange.ts';
import type { Origin } from './flags.ts';
import { peerUrl } from './names.ts';

const ASK_MS = 3000;

const peerList = z.array(z.object({ name: z.string().default(''), peerURLs: z.array(z.string()) }));
export type PeerList = z.infer<typeof peerList>;

/** The member list as another member has it now. etcd joins only if it is told exactly that list. */
export async function askForPeers(context: DriverContext, other: string, signal: AbortSignal): Promise<PeerList> {
  const tls = memberCredentials(context.keyringDirectory);
  const asking = request(`${peerUrl(other, context.domain)}/members`, { ...tls, agent: false, signal });
  return peerList.parse(JSON.parse((await exchange(asking, undefined, ASK_MS)).body));
}

/**
 * Undefined unless the list has a place for this member that nobody has used. An entry with a name has run on a disk
 * that is now gone: to take its id would be to forget its votes and the writes that it acknowledged.
 */
export function peersToJoin({ member, domain }: DriverContext, list: PeerList): Origin['peers'] | undefined {
  const own = list.find(({ peerURLs }) => peerURLs.includes(peerUrl(member, domain)));
  if (own?.name !== '') return undefined;
  // The others' names only have to differ: etcd matches them by URL.
  return list.flatMap((peer, index) =>
    peer.peerURLs.map((url): [string, string] => [peer === own ? member : `peer${index}`, url]),
  );
}
