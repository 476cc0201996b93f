import type { VerbFields } from '../../api/operation.ts';
import { DEFAULT_REPLICAS, MAX_REPLICAS } from '../../api/replication.ts';
import type { FieldChange } from '../../api/work.ts';
import { wantedMembers } from '../../members/policy.ts';
import { checkMember, partNamed, setsNamed } from '../choices.ts';
import { valueAt } from '../edit.ts';
import { Failure } from '../failure.ts';
import { comingBack, running } from '../progress.ts';
import { isCluster } from '../target.ts';
import { below, editing, removal } from './editing.ts';

export const scale = editing<VerbFields['scale']>({
  propose({ component, replicas, retire = [] }, target) {
    const part = partNamed(target, 'scale.component', component);
    const pathOf = (field: string): string[] => (isCluster(target.object) ? below(part.component, field) : [field]);
    const [snapshot] = setsNamed(target, [part.setName]);
    // An autoscaler may have set the size, which a cancel then has to name.
    const size = (valueAt(target, pathOf('replicas')) ?? snapshot?.set.spec.replicas ?? DEFAULT_REPLICAS) as number;
    const retired = (valueAt(target, pathOf('retire')) ?? []) as string[];
    const going = [...new Set(retire)].filter((name) => !retired.includes(name));
    for (const name of going) checkMember(target, 'scale.retire', name);

    const changes: FieldChange[] = [
      ...(replicas === undefined ? [] : [{ path: pathOf('replicas'), value: replicas, previous: size }]),
      ...(going.length === 0 ? [] : [{ path: pathOf('retire'), value: [...retired, ...going] }]),
    ];
    const isImplied = replicas !== undefined && valueAt(target, pathOf('replicas')) === undefined;
    const proposal = { sets: [part.setName], changes, implied: isImplied ? [pathOf('replicas')] : undefined };
    // Which members of a stateless set come and go is not known yet.
    if (snapshot?.policy.traits.isStateless) return proposal;
    if (snapshot && replicas !== undefined && (replicas < 1 || replicas > MAX_REPLICAS))
      throw new Failure(
        'InvalidSpec',
        `scale.replicas: write 1 to ${MAX_REPLICAS}. To run no members and keep their volumes, use stop.`,
      );
    const after = wantedMembers(part.setName, { replicas: replicas ?? size, retire: [...retired, ...going] });
    const present = snapshot?.members.filter(({ isWanted, pod }) => isWanted || pod) ?? [];
    const joined = present.filter((member) => snapshot?.regime.hasJoined(snapshot, member)).map(({ name }) => name);
    const leaving = present.map(({ name }) => name).filter((name) => !after.includes(name));
    return { ...proposal, members: [...after.filter((name) => !joined.includes(name)), ...leaving] };
  },

  standingOf(snapshot, member) {
    const { regime } = snapshot;
    if (!member.isWanted) {
      const standing = removal(snapshot, member, 'removed');
      return standing.phase === 'Succeeded' && regime.knows(snapshot, member) ? running(member, 'leaving') : standing;
    }
    const standing = comingBack(snapshot, member, 'joined');
    const isIn = regime.hasJoined(snapshot, member);
    return standing.phase === 'Succeeded' && !isIn ? running(member, 'becoming a full member') : standing;
  },
});
