/** promote, demote and resync. The RbdMirror's controller orders them of the pod that holds Ceph's admin key. */
import type { ImageVerb, VerbFields } from '../../api/operation.ts';
import { listOf } from '../../base/wording.ts';
import { hearAdmin } from '../../mirrors/admin.ts';
import { Failure } from '../failure.ts';
import { areDone } from '../progress.ts';
import { describe, lists } from '../target.ts';
import type { Course, MemberStanding, Standing, Verb } from '../verb.ts';
import { LIVE_PHASES } from '../verb.ts';

const NAMED = 3;

const counted = ({ length }: unknown[]): string => `${length} ${length === 1 ? 'image' : 'images'}`;

function described(images: MemberStanding[]): string {
  const named = images.slice(0, NAMED).map(({ name, message }) => (message ? `${name} (${message})` : name));
  return listOf([...named, ...(images.length > NAMED ? [`${images.length - NAMED} more`] : [])]);
}

/** While no pod reports on it, nothing is being done. */
function lastKnown({ operation }: Course): MemberStanding[] {
  const stored = operation.status?.members ?? [];
  return stored.map((image) => (image.phase === 'Running' ? { ...image, phase: 'Pending' } : image));
}

function follow(verb: ImageVerb, outcome: string, course: Course): Standing {
  const { operation, target, work } = course;
  const { report, silence } = hearAdmin(target.admin);
  const job = report?.jobs.find(({ id }) => id === operation.metadata.uid);
  const members = job?.images ?? lastKnown(course);
  if (job?.failure) throw new Failure(job.failure.reason, job.failure.message);
  if (members.length > 0 && areDone(members))
    return { members, result: `${outcome}: ${counted(members)} of pool ${operation.spec[verb]?.pool}.` };
  const isMidStep = work.ending !== undefined && lists(target.object, operation);
  const open = members.filter(({ phase }) => phase === 'Running' || phase === 'Pending');
  const failed = members.filter(({ phase }) => phase === 'Failed');
  if (open.length === 0 && failed.length > 0) {
    const failure = new Failure('ImagesFailed', `It could not ${verb} ${counted(failed)}: ${described(failed)}.`);
    return { members, failure, isMidStep };
  }
  const wait = job?.wait ?? (job ? undefined : report?.cluster?.problem);
  if (wait !== undefined) return { members, isMidStep, activity: `Waiting, because ${wait}.` };
  if (!job?.images) return { members, isMidStep, activity: report ? 'Looking for the images.' : silence };
  return { members, isMidStep, activity: `Working on ${described(open)}.` };
}

const onImages = (verb: ImageVerb, outcome: string): Verb<VerbFields[ImageVerb]> => ({
  // A site in trouble is the usual reason for these.
  startsFrom: LIVE_PHASES,
  waitsIn: [],
  runsWhilePaused: true,
  check() {},
  begin(_, target) {
    if (!target.admin)
      throw new Failure('NoMembers', `${describe(target)} has not reached Ceph yet. Its status says why.`);
    return { sets: [] };
  },
  follow: (course) => follow(verb, outcome, course),
});

export const promote = onImages('promote', 'Primary at this site');
export const demote = onImages('demote', 'No longer primary at this site');
export const resync = onImages('resync', 'In step with the primary');
