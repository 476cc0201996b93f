/** What the nodes mean for one member. */
import { ANNOTATION } from '../../api/names.ts';
import { listOf } from '../../base/wording.ts';
import type { Host } from '../../control/infrastructure.ts';
import type { MemberView } from '../snapshot.ts';

const NAMED = 3;

const isUp = ({ state }: Host): boolean => state === 'ready' || state === 'draining';

export const isBeingDrained = ({ host }: MemberView): boolean => host?.state === 'draining';

/** No node that can mount its volume takes pods now. */
export const isStranded = ({ homes }: MemberView): boolean =>
  homes !== undefined && !homes.some(({ state }) => state === 'ready');

/** The UID of its pod's node, if that is newer than the volume and has not been seen to hold it. */
export function doubtedNodeOf({ host, homes, claim }: MemberView): string | undefined {
  const uid = homes?.find(({ name }) => name === host?.name)?.newerUid;
  return uid === claim?.metadata.annotations?.[ANNOTATION.foundOn] ? undefined : uid;
}

/** Its node was replaced by one of the same name, which cannot mount the volume. */
export function isOnNamesake(member: MemberView): boolean {
  const sandbox = member.pod?.status?.conditions?.find(({ type }) => type === 'PodReadyToStartContainers');
  return sandbox?.status !== 'True' && doubtedNodeOf(member) !== undefined;
}

/** A node that only Kubernetes has lost may run its member as well as ever, so the agent has to be missing too. */
export function isLost(member: MemberView): boolean {
  const { contact, host, homes } = member;
  if (contact === 'heard' || contact === 'dialling') return false;
  return host ? !isUp(host) || isOnNamesake(member) : homes !== undefined && !homes.some(isUp);
}

const STATES: Record<Host['state'], string> = { ready: 'ready', draining: 'cordoned', down: 'down', gone: 'gone' };

export const describeHost = ({ name, state }: Host): string => `node ${name}, which is ${STATES[state]}`;

/** Follows "is on" for a stranded member's volume. */
export function describeHomes({ homes = [] }: MemberView): string {
  const [only] = homes;
  if (!only) return 'a node or in a zone that is gone';
  if (homes.length === 1) return describeHost(only);
  const names = homes.map(({ name }) => name).toSorted();
  const some = names.length > NAMED ? [...names.slice(0, NAMED), 'others'] : names;
  return `storage that only ${listOf(some)} can reach, which are cordoned or down`;
}
