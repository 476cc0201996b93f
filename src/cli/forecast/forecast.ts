/** What the operator would make of some edits. It is pure: all that it knows of the cluster is passed in. */
import { isUnderWay } from '../../api/bootstrap.ts';
import type { MemberSet } from '../../api/member-set.ts';
import type { Operation } from '../../api/operation.ts';
import { hasEnded } from '../../api/operation.ts';
import { followsSource } from '../../api/record.ts';
import { describeWindow } from '../../api/window.ts';
import { faultOf } from '../../control/conditions.ts';
import type { KubeObject, Pod } from '../../kube/objects.ts';
import { keyOf } from '../../kube/objects.ts';
import type { Hearing } from '../../members/snapshot.ts';
import { backupWarnings } from './backups.ts';
import type { Ending, Step } from './journal.ts';
import { Rehearsal } from './rehearsal.ts';
import { World } from './world.ts';

/** One Cluster or MemberSet as it is now, with what belongs to it, its open Operations and the Engines. */
export interface Present {
  objects: KubeObject[];
  hear: (pod: Pod) => Hearing;
  date: Date;
}

export interface Forecast {
  steps: Step[];
  memberSets: Omit<Ending, 'warnings' | 'notes'>[];
  /** Why the operator would stop short of the spec, or of an Operation's end. */
  holds: string[];
  /** The Operations among the edits that would fail. */
  failures: { name: string; message: string }[];
  warnings: string[];
  notes: string[];
}

const GAVE_UP = 'The forecast does not come to an end, so it shows only the first steps.';
const FAILOVER = 'A failover is not forecast. `baton failover --dry-run` shows what is at stake.';

const DATA_FROM_OUTSIDE =
  'Nothing is forecast until Baton has taken over from the old server. `baton adopt --dry-run` shows the steps of an adoption.';

const isSet = (object: KubeObject): object is MemberSet => object.kind === 'MemberSet';

/** No stand-in plays a server outside Baton. */
function takesDataIn(objects: KubeObject[]): boolean {
  const begun = objects.filter(isSet).flatMap(({ status }) => ((status?.record ?? status?.roster) ? status : []));
  if (begun.length > 0) return begun.some(({ record, adoption }) => followsSource(record) || isUnderWay(adoption));
  return objects
    .map((object) => (object as Partial<MemberSet>).spec?.bootstrap)
    .some((way) => way?.adopt ?? way?.replicate);
}

const isOperation = (object: KubeObject): object is Operation => object.kind === 'Operation';
/** It turns on where each member's log ends, which is known only once they are sealed. */
const isFailover = (object: KubeObject): boolean => isOperation(object) && object.spec.failover !== undefined;

export function forecast({ objects, hear, date }: Present, edits: KubeObject[]): Forecast {
  if (takesDataIn([...objects, ...edits]))
    return { steps: [], memberSets: [], holds: [], failures: [], warnings: [], notes: [DATA_FROM_OUTSIDE] };
  const world = new World(objects.filter((object) => !isFailover(object)));
  // An Operation runs now, whatever waits for a window. An edit is shown as it will go once the window is open.
  const rehearsal = new Rehearsal(world, hear, date, edits.some(isOperation));
  for (const edit of edits) if (!isFailover(edit)) world.put(edit, date);
  const isComplete = rehearsal.run();

  const { clusters, memberSets, operations } = world.sources;
  const [root] = [...clusters.all(), ...memberSets.all()];
  const asked = edits.filter(isOperation).flatMap((edit) => operations.get(keyOf(edit)) ?? []);
  const waits = operations.all().filter((operation) => !hasEnded(operation));
  const hold = root && faultOf(root, 'UpToDate')?.message;
  const sets = objects.filter(isSet);
  const endings = rehearsal.endings();
  const restarts = rehearsal.steps.some(({ action }) => action === 'restart');
  const window = restarts && asked.length === 0 ? root?.spec.maintenanceWindow : undefined;
  return {
    steps: rehearsal.steps,
    memberSets: endings.map(({ name, leaderBefore, leaderAfter }) => ({ name, leaderBefore, leaderAfter })),
    holds: [
      ...(hold === undefined ? [] : [hold]),
      ...waits
        .filter(({ status }) => status?.message !== hold)
        .map(({ metadata, status }) => `Operation ${metadata.name}: ${status?.message}`),
    ],
    failures: asked
      .filter(({ status }) => status?.phase === 'Failed')
      .map(({ metadata, status }) => ({ name: metadata.name, message: status?.message ?? '' })),
    warnings: [
      ...endings.flatMap(({ warnings }) => warnings),
      ...sets.flatMap((set) => backupWarnings(set, memberSets.get(keyOf(set)))),
      ...sets
        .filter((set) => !memberSets.get(keyOf(set)))
        .map(({ metadata }) => `MemberSet ${metadata.name} is deleted, and its Services with it.`),
    ],
    notes: [
      ...objects
        .filter(
          (object) => isOperation(object) && !edits.some((edit) => isOperation(edit) && keyOf(edit) === keyOf(object)),
        )
        .map(({ metadata }) => `Operation ${metadata.name} is open, and its steps are included.`),
      ...endings.flatMap(({ notes }) => notes),
      ...(window ? [`The restarts wait for the maintenance window, which opens ${describeWindow(window)}.`] : []),
      ...([...objects, ...edits].some(isFailover) ? [FAILOVER] : []),
      ...(isComplete ? [] : [GAVE_UP]),
    ],
  };
}
