import type { Task } from '../../api/roster.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { messageOf } from '../../base/logger.ts';
import type { Gateway, Member } from './gateway.ts';
import { isRefusal } from './gateway.ts';
import { peerUrl } from './names.ts';

const RETRY_MS = 250;
/** Ends before the action's own deadline, so that status shows etcd's reason and not a timeout. */
const PATIENCE_MS = 20_000;

/** Refusals that pass by themselves in a healthy group, and what each means if it lasts. */
const ROUTINE_REFUSALS = {
  'unhealthy cluster':
    'etcd adds a member only when every voter has been up for 5 s, and removes one only if a quorum has',
  'not enough started members': 'too few voters have ever started',
  'in sync with leader': 'the learner has not started, or is still copying',
};

/** By its URL, because a member that has not yet started has no name. */
export function nameOf({ ID, peerURLs }: Member, domain: string): string {
  const labels = peerURLs.map((url) => /^https:\/\/([^.]+)\./.exec(url)?.[1] ?? '');
  return labels.find((label) => peerURLs.includes(peerUrl(label, domain))) ?? `id-${BigInt(ID).toString(16)}`;
}

/** An adopted member is listed under its old pod's address. Until that changes the others hear it, and cannot call it. */
export async function correctOwnUrl(gateway: Gateway, id: string, url: string, signal: AbortSignal): Promise<void> {
  const own = (await gateway.members(signal)).find(({ ID }) => ID === id);
  if (!own?.peerURLs.includes(url)) await gateway.asRoot('cluster/member/update', { ID: id, peerURLs: [url] }, signal);
}

async function attempt(
  gateway: Gateway,
  domain: string,
  { action, target }: Pick<Task, 'action' | 'target'>,
  signal: AbortSignal,
): Promise<string> {
  const member = (await gateway.members(signal)).find((listed) => nameOf(listed, domain) === target);
  if (action === 'memberJoin') {
    if (member) return `${target} is a member already`;
    await gateway.asRoot('cluster/member/add', { peerURLs: [peerUrl(target, domain)], isLearner: true }, signal);
    return `added ${target} as a learner`;
  }
  if (action === 'memberLeave') {
    if (!member) return `${target} has left already`;
    await gateway.asRoot('cluster/member/remove', { ID: member.ID }, signal);
    return `removed ${target}`;
  }
  if (!member) throw new Error(`${target} is not in etcd's member list`);
  if (action === 'promote') {
    if (!member.isLearner) return `${target} votes already`;
    await gateway.asRoot('cluster/member/promote', { ID: member.ID }, signal);
    return `promoted ${target}`;
  }
  if ((await gateway.status(signal)).leader === member.ID) return `${target} leads already`;
  await gateway.asRoot('maintenance/transfer-leadership', { targetID: member.ID }, signal);
  return `moved the leadership to ${target}`;
}

/** Does on the leader what is not done already, and waits out the routine refusals. */
export async function perform(
  gateway: Gateway,
  domain: string,
  task: Pick<Task, 'action' | 'target'>,
  signal: AbortSignal,
): Promise<string> {
  const deadline = systemClock.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt(gateway, domain, task, signal);
    } catch (error) {
      const meaning = Object.entries(ROUTINE_REFUSALS).find(([reason]) => isRefusal(error, reason))?.[1];
      if (meaning === undefined) throw error;
      await sleep(systemClock, RETRY_MS, signal);
      if (signal.aborted || systemClock.now() > deadline)
        throw new Error(`${messageOf(error)}: ${meaning}`, { cause: error });
    }
  }
}
