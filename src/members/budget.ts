/** The disruption budget, which is all that stands between a node drain and the quorum. */
import { LABEL } from '../api/names.ts';
import { listOf } from '../base/wording.ts';
import type { Wait } from '../control/conditions.ts';
import { faultOf } from '../control/conditions.ts';
import { disruptionBudgets } from '../kube/kinds.ts';
import type { DisruptionBudget } from '../kube/objects.ts';
import { departureOf, isHealthy, isPodReady, namesOf, wantedButDown } from './facts.ts';
import { ownedMetadata, selectorOf } from './labels.ts';
import { isBeingDrained, isStranded } from './nodes/facts.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

const countsAsReady = ({ pod }: MemberView): boolean => isPodReady(pod) && !pod?.metadata.deletionTimestamp;

/** Kubernetes takes most of a minute to miss a node, and until then would count its pods among those that stay. */
const onlySeemsReady = (member: MemberView): boolean =>
  countsAsReady(member) && member.contact !== 'dialling' && !member.observation?.ready;

function coveredBy(snapshot: Snapshot): MemberView[] {
  const { names } = snapshot.regime.budget(snapshot);
  return snapshot.members.filter(({ name }) => names.includes(name));
}

/** An eviction asks no engine. So where one could object, only one member goes at a time, unless Baton has asked. */
function neededByEngine(snapshot: Snapshot, covered: MemberView[]): number {
  if (!snapshot.policy.traits.vetoes) return 0;
  const staying = covered.filter((member) => !departureOf(snapshot, member));
  return staying.length < covered.length
    ? staying.filter((member) => isHealthy(snapshot, member)).length
    : covered.length - 1;
}

function minAvailableOf(snapshot: Snapshot): number {
  const { names, minAvailable } = snapshot.regime.budget(snapshot);
  // A budget cannot single out the last member of a version, so while one is kept it lets none go.
  if (faultOf(snapshot.set, 'UpToDate')?.reason === 'WaitingForDependents') return names.length;
  if (snapshot.policy.traits.isStateless) return minAvailable;
  const covered = coveredBy(snapshot);
  const needed = Math.max(minAvailable, neededByEngine(snapshot, covered));
  return Math.min(names.length, needed + covered.filter(onlySeemsReady).length);
}

export function renderBudget(snapshot: Snapshot): DisruptionBudget {
  const { set, regime } = snapshot;
  const { names } = regime.budget(snapshot);
  const selector = {
    matchLabels: selectorOf(set),
    matchExpressions: [{ key: LABEL.member, operator: 'In', values: names.length > 0 ? names : ['none'] }],
  };
  return {
    apiVersion: disruptionBudgets.apiVersion,
    kind: disruptionBudgets.kind,
    metadata: ownedMetadata(set, set.metadata.name),
    spec: { selector, minAvailable: minAvailableOf(snapshot), unhealthyPodEvictionPolicy: 'AlwaysAllow' },
  };
}

/** Why a node that is being drained cannot be emptied of this set's members. */
export function drainBlockage(snapshot: Snapshot): Wait | undefined {
  const { regime, policy } = snapshot;
  const covered = snapshot.members.some(isBeingDrained) ? coveredBy(snapshot) : [];
  const blocking = covered.filter((member) => isBeingDrained(member) && countsAsReady(member));
  if (blocking.length === 0 || covered.filter(countsAsReady).length > minAvailableOf(snapshot)) return undefined;
  const nodes = [...new Set(blocking.flatMap(({ host }) => host?.name ?? []))];
  const what = `A drain of node ${listOf(nodes)} cannot evict ${listOf(namesOf(blocking))}`;
  const { names, minAvailable } = regime.budget(snapshot);
  if (names.length === minAvailable && policy.size <= minAvailable) {
    const remedy = 'Raise replicas to 3, or accept an outage and delete the pod.';
    return { reason: 'NoMemberToSpare', message: `${what}, since the set cannot serve without it. ${remedy}` };
  }
  const down = wantedButDown(snapshot);
  const until =
    down.length > 0
      ? `${listOf(namesOf(down))} ${down.length > 1 ? 'are' : 'is'} back`
      : 'the others can do without it';
  const shutOut = down.filter((member) => isStranded(member) && member.homes?.some(({ name }) => nodes.includes(name)));
  const remedy =
    shutOut.length > 0 ? ` The volume of ${listOf(namesOf(shutOut))} is on that node too: rebuild it elsewhere.` : '';
  return { reason: 'OthersAreDown', message: `${what} until ${until}.${remedy}` };
}
