/** Each fault returns once it is over. Whatever it leaves broken is Baton's to mend. */
import { setTimeout as sleep } from 'node:timers/promises';
import { claimName, keyringName, LABEL } from '../../src/api/names.ts';
import type { OperationSpec } from '../../src/api/operation.ts';
import { hasEnded, operations } from '../../src/api/operation.ts';
import { memberSets } from '../../src/api/member-set.ts';
import { waitFor } from '../../src/check/waiting.ts';
import type { Kind } from '../../src/kube/kinds.ts';
import { claims, disruptionBudgets, pods, secrets, services } from '../../src/kube/kinds.ts';
import type { Pod } from '../../src/kube/objects.ts';
import * as lab from '../lab/lab.ts';
import { ifStillThere } from '../lab/system/cgroups.ts';
import { AGENT_PROCESS, api, enginePids, killEngine, kubectl, nodeOf, signalProcesses } from '../testbed/api.ts';
import { drain } from '../testbed/nodes.ts';
import type { Dice } from './dice.ts';
import type { Site, Subject } from './site.ts';
import { giveLease, untilWell } from './site.ts';

const OPERATION_MS = 600_000;
const OPERATOR_WORKS_MS = 3000;

interface Weighted {
  name: string;
  weight: number;
  /** Planned work excuses no lost write. */
  isPlanned?: boolean;
}

export interface ClusterFault extends Weighted {
  fits?(subject: Subject): boolean;
  inject(subject: Subject, victim: Pod, seconds: number): Promise<unknown>;
}

export interface SiteFault extends Weighted {
  inject(site: Site, node: number, seconds: number): Promise<unknown>;
}

export const drawFrom = <T extends Weighted>(faults: T[], dice: Dice): T =>
  dice.pick(faults.flatMap((fault) => Array.from({ length: fault.weight }, () => fault)));

async function operate({ database: { ref } }: Subject, verb: Partial<OperationSpec>): Promise<void> {
  const metadata = { ...ref, name: `${ref.name}-${Date.now()}` };
  const spec = { target: { name: ref.name }, ttlSecondsAfterFinished: 120, ...verb };
  await api().create(operations, { apiVersion: operations.apiVersion, kind: operations.kind, metadata, spec });
  const ended = async (): Promise<unknown> => {
    const operation = await api().get(operations, metadata);
    if (operation?.status?.phase === 'Failed') throw new Error(`${metadata.name} failed: ${operation.status.message}`);
    return operation && hasEnded(operation);
  };
  const explain = async (): Promise<string> => (await api().get(operations, metadata))?.status?.message ?? '';
  await waitFor(`${metadata.name} to end`, ended, { everyMs: 500, timeoutMs: OPERATION_MS, explain });
}

const signalAll = (pids: number[], signal: NodeJS.Signals): void =>
  pids.forEach((pid) => ifStillThere(() => process.kill(pid, signal)));

const removing = (name: string, kind: Kind, nameOf = (set: string): string => set): ClusterFault => ({
  name,
  weight: 1,
  isPlanned: true,
  inject: ({ database }) => api().remove(kind, { ...database.ref, name: nameOf(database.setName) }),
});

async function followerOf({ database }: Subject, victim: Pod): Promise<string> {
  const { leader, members = [] } = await database.setStatus();
  return [victim.metadata.name, ...members.map(({ name }) => name)].find((name) => name !== leader) ?? '';
}

const handsOver = ({ name }: Subject): boolean => name !== 'emqx' && name !== 'zookeeper';

export const SWITCHOVER: ClusterFault = {
  name: 'switchover',
  weight: 3,
  isPlanned: true,
  fits: handsOver,
  inject: (subject) => operate(subject, { switchover: {} }),
};

export const CLUSTER_FAULTS: ClusterFault[] = [
  { name: 'engine killed', weight: 5, inject: async (_, victim) => killEngine(victim) },
  { name: 'agent killed', weight: 2, inject: async (_, victim) => signalProcesses(victim, AGENT_PROCESS, 'SIGKILL') },
  {
    name: 'engine frozen',
    weight: 2,
    async inject(_, victim, seconds) {
      const pids = enginePids(victim);
      signalAll(pids, 'SIGSTOP');
      await sleep(seconds * 500);
      signalAll(pids, 'SIGCONT');
    },
  },
  { name: 'pod deleted', weight: 3, isPlanned: true, inject: (_, victim) => api().remove(pods, victim.metadata) },
  {
    name: 'pod deleted by force',
    weight: 2,
    inject: (_, victim) => api().remove(pods, victim.metadata, { gracePeriodSeconds: 0 }),
  },
  {
    name: 'claim deleted',
    weight: 2,
    isPlanned: true,
    async inject(subject, victim) {
      const member = handsOver(subject) ? victim.metadata.name : await followerOf(subject, victim);
      const ref = { ...victim.metadata, name: claimName(member) };
      const old = await api().remove(claims, ref);
      const isGone = async (): Promise<boolean> => (await api().get(claims, ref))?.metadata.uid !== old?.metadata.uid;
      await waitFor(`${ref.name} to be replaced`, isGone, { everyMs: 500, timeoutMs: OPERATION_MS });
    },
  },
  removing('MemberSet deleted', memberSets),
  removing('Service deleted', services),
  removing('budget deleted', disruptionBudgets),
  removing('keyring deleted', secrets, keyringName),
  SWITCHOVER,
  { name: 'restart', weight: 2, isPlanned: true, inject: (subject) => operate(subject, { restart: {} }) },
  {
    name: 'rebuild',
    weight: 1,
    isPlanned: true,
    inject: async (subject, victim) => operate(subject, { rebuild: { member: await followerOf(subject, victim) } }),
  },
  {
    name: 'scale out and in',
    weight: 1,
    isPlanned: true,
    async inject(subject) {
      for (const replicas of [4, 3]) await operate(subject, { scale: { component: subject.component, replicas } });
    },
  },
];

/** Holds it for a while. */
const lasting = (
  name: string,
  weight: number,
  begin: (node: number) => Promise<unknown>,
  end: (node: number) => Promise<unknown>,
): SiteFault => ({
  name,
  weight,
  async inject(_, node, seconds) {
    await begin(node);
    await sleep(seconds * 1000);
    await end(node);
  },
});

async function untilEmptied({ subjects }: Site, node: number): Promise<void> {
  const hasMoved = async (): Promise<boolean> =>
    (await api().list(pods, { labelSelector: `${LABEL.cluster},${LABEL.component} notin (leaf,replicant)` })).every(
      (pod) => nodeOf(pod) !== node,
    );
  await waitFor(`the members of n${node} to be rebuilt elsewhere`, hasMoved, {
    everyMs: 1000,
    timeoutMs: OPERATION_MS,
  });
  await Promise.all(subjects.filter(({ tier }) => !tier).map(untilWell));
}

export const SITE_FAULTS: SiteFault[] = [
  {
    name: 'node drained',
    weight: 4,
    isPlanned: true,
    async inject(_, node) {
      await drain(node);
      await kubectl(['uncordon', `n${node}`]);
    },
  },
  lasting('node loses power', 3, lab.powerOff, lab.powerOn),
  lasting('node cut off', 2, lab.cut, lab.heal),
  lasting('node cut from its peers', 1, (node) => lab.cut(node, 'peers'), lab.heal),
  { ...lasting('API server stopped', 1, lab.stopApi, lab.startApi), isPlanned: true },
  {
    name: 'node lost until its members are rebuilt',
    weight: 1,
    async inject(site, node) {
      await lab.cut(node);
      await untilEmptied(site, node);
      await lab.heal(node);
    },
  },
];

const onOperator = (name: string, before: (pod: Pod) => unknown): SiteFault => ({
  name,
  weight: 1,
  isPlanned: true,
  async inject(site) {
    const pod = await giveLease(site, 'other');
    await sleep(OPERATOR_WORKS_MS);
    before(pod);
    await api().remove(pods, pod.metadata);
  },
});

/** They strike whatever else is under way. The operator on the spared node takes over, and is never restarted. */
export const OPERATOR_FAULTS: SiteFault[] = [
  onOperator('operator killed', (pod) => signalProcesses(pod, /operator\.cjs/, 'SIGKILL')),
  onOperator('operator restarted', () => {}),
];
