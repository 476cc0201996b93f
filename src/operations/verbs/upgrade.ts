import type { Cluster } from '../../api/cluster.ts';
import type { Engine } from '../../api/engine.ts';
import type { VerbFields } from '../../api/operation.ts';
import { isWithin, majorOf } from '../../api/version-numbers.ts';
import { resolve } from '../../clusters/version.ts';
import { diagnose } from '../../members/diagnosis.ts';
import { podRevision } from '../../members/facts.ts';
import type { Snapshot } from '../../members/snapshot.ts';
import { partsOf, setsNamed } from '../choices.ts';
import { Failure } from '../failure.ts';
import { describe, hasTakenUpSpec, isCluster } from '../target.ts';
import type { Proposal } from './editing.ts';
import { editing } from './editing.ts';
import { changeEngineContainer } from './engine-container.ts';

function repin(cluster: Cluster, engine: Engine, asked: string | undefined): Omit<Proposal, 'sets'> {
  const { version: written } = cluster.spec;
  const previousPinned = cluster.status?.pinned;
  const wanted = asked ?? majorOf(previousPinned?.version ?? written ?? engine.spec.defaultVersion);
  const resolved = resolve(cluster, engine, wanted);
  if (typeof resolved === 'string') throw new Failure('InvalidVersion', `upgrade.version: ${resolved}`);
  // A spec that already allows the newest is left as it is, so that it stays what Git says.
  const value = asked ?? (written === undefined || isWithin(resolved.version, written) ? written : resolved.version);
  return { changes: [{ path: ['version'], value }], pinned: { requested: value ?? '', ...resolved }, previousPinned };
}

function hasRunUpdate(snapshot: Snapshot): boolean {
  const { set, members, updateRevision } = snapshot;
  const isStarting = members.some(
    (member) => podRevision(member) === updateRevision && !diagnose(snapshot, member).isTrouble,
  );
  return isStarting || set.status?.proven?.revision === updateRevision;
}

export const upgrade = editing<VerbFields['upgrade']>({
  propose({ version, image }, target) {
    const { object, engine } = target;
    const sets = partsOf(target).map(({ setName }) => setName);
    if (!isCluster(object)) {
      if (image === undefined || version !== undefined)
        throw new Failure('InvalidVersion', 'upgrade: a MemberSet has no versions. Give image, and no version.');
      return { sets, changes: [changeEngineContainer(object, () => ({ image }))] };
    }
    if (image !== undefined)
      throw new Failure(
        'InvalidVersion',
        "upgrade.image: a Cluster's image comes from its Engine. Give version instead.",
      );
    if (!engine) throw new Failure('InvalidSpec', `${describe(target)} has no Engine: install ${object.spec.engine}.`);
    return { sets, ...repin(object, engine, version) };
  },

  objectionToUndo({ target, work }) {
    const hasRun = setsNamed(target, work.sets).some((one) => hasTakenUpSpec(target, one) && hasRunUpdate(one));
    return hasRun ? 'a member has already started on the new version, and cannot be downgraded' : undefined;
  },
});
