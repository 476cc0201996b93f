import { LABEL } from '../../../src/api/names.ts';
import { faultOf } from '../../../src/control/conditions.ts';
import { wantedMembers } from '../../../src/members/policy.ts';
import { revisionOf } from '../../../src/members/revision.ts';
import { differenceOf } from '../checks/difference.ts';
import type { TierWorld } from './world.ts';
import { CORE, EDGE } from './names.ts';

const CONVERGES_WITHIN_MS = 600_000;
const QUIET_MS = 6000;

function stateOf(world: TierWorld, { metadata: { name }, spec, status }) {
  const all = world.podsOf(name).map(({ metadata }) => metadata);
  const isFit = (pod) => world.serves(pod.name) && world.broker.isEndpoint(world.broker.servers.get(pod.name));
  const isConfigured = (pod) => !differenceOf(world.driverOf(pod.name)?.parameters ?? {}, spec.parameters ?? {});
  return {
    pods: all.length,
    serving: all.filter(isFit).length,
    updated: all.filter(({ labels }) => labels[LABEL.revision] === revisionOf(spec)).length,
    configured: all.filter(isConfigured).length,
    available: status.availableReplicas,
    retired: all.filter((pod) => spec.retire?.includes(pod.name)).length,
    departures: status.departures?.length ?? 0,
    isCurrent: status.currentRevision === revisionOf(spec),
    hasShortHistory: status.revisions.length <= (spec.update?.revisionHistoryLimit ?? 3) + (name === CORE ? 1 : 2),
  };
}

export function differenceFromSpec(world: TierWorld): string | undefined {
  const owed = ({ spec: { replicas } }) => ({
    ...Object.fromEntries(['pods', 'serving', 'updated', 'configured', 'available'].map((key) => [key, replicas])),
    retired: 0,
    departures: 0,
    isCurrent: true,
    hasShortHistory: true,
  });
  const bySet = (state) => Object.fromEntries(world.sets.map((set) => [set.metadata.name, state(set)]));
  const cores = world.hasCores ? wantedMembers(CORE, world.setNamed(CORE).spec) : [];
  const listed = world.setNamed(EDGE)?.status.pool.members ?? [];
  return differenceOf(
    { ...bySet((set) => stateOf(world, set)), group: world.consensus.voters.toSorted(), listed: listed.toSorted() },
    {
      ...bySet(owed),
      group: cores.toSorted(),
      listed: world
        .podsOf(EDGE)
        .map(({ metadata }) => metadata.name)
        .toSorted(),
    },
  );
}

export async function comesToRest(world: TierWorld): Promise<boolean> {
  const { stage, conduct } = world;
  const deadline = stage.clock.now() + CONVERGES_WITHIN_MS;
  const isAtRest = () => world.isConverged && world.requests.open.length === 0 && !differenceFromSpec(world);
  while (stage.clock.now() < deadline && (await world.until(isAtRest, deadline - stage.clock.now()))) {
    const { writes } = conduct;
    if (!(await world.until(() => conduct.writes !== writes || !isAtRest(), QUIET_MS))) return !stage.violation;
  }
  const [open] = world.requests.open;
  const waits = world.sets.flatMap((set) => (faultOf(set, 'UpToDate') ?? faultOf(set, 'Ready'))?.message ?? []);
  if (!world.isConverged) stage.violate('It converges once the faults end', waits.join(' '));
  else if (open) stage.violate('Every Operation ends', `${open.metadata.name}: ${open.status?.message}`);
  else if (differenceFromSpec(world))
    stage.violate('The end state is that of a fresh create', differenceFromSpec(world));
  else stage.violate('Quiet at rest', 'the operator goes on writing');
  return false;
}
