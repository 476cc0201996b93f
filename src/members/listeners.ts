import type { Listener } from '../api/tiers.ts';
import { isHealthy } from './facts.ts';
import type { Snapshot } from './snapshot.ts';

const MAX_LISTENERS = 64;

/** Wherever a healthy member takes clients. While none says, the Services keep the ports that they have. */
export function listenersOf(snapshot: Snapshot): Listener[] | undefined {
  const heard = snapshot.members
    .filter((member) => member.isWanted && isHealthy(snapshot, member))
    .flatMap(({ observation }) => observation?.listeners ?? [])
    .toSorted((a, b) => a.port - b.port || (a.name < b.name ? -1 : Number(a.name > b.name)));
  const clash = (a: Listener, b: Listener): boolean =>
    a.name === b.name || (a.port === b.port && a.protocol === b.protocol);
  const distinct = heard.filter((one, index) => heard.findIndex((other) => clash(one, other)) === index);
  return distinct.length > 0 ? distinct.slice(0, MAX_LISTENERS) : snapshot.set.status?.listeners;
}
