import { ANNOTATION } from '../../api/names.ts';
import type { VerbFields } from '../../api/operation.ts';
import { renderApplicationSecret } from '../../clusters/application-secret.ts';
import type { Effect } from '../../control/effects.ts';
import { secrets } from '../../kube/kinds.ts';
import type { Snapshot } from '../../members/snapshot.ts';
import { partsOf, setsNamed } from '../choices.ts';
import { Failure } from '../failure.ts';
import { areDone, diagnosed, done, pending, running } from '../progress.ts';
import { componentOfSet, describe, isCluster } from '../target.ts';
import type { Course, MemberStanding, Verb } from '../verb.ts';

const isRotated = ({ operation }: Course, { credentials }: Snapshot): boolean =>
  credentials?.metadata.annotations?.[ANNOTATION.rotatedBy] === operation.metadata.uid;

/** Only the version of the Secret that was seen at the start is ever changed, so there is one new password. */
function planRotation(course: Course, snapshot: Snapshot): Effect[] {
  const { operation, target, work, newPassword } = course;
  const { set, credentials } = snapshot;
  const component = componentOfSet(target, set);
  // Tiers share their parent's Secret.
  if (!credentials || !component || snapshot.parent || isRotated(course, snapshot)) return [];
  const { name, resourceVersion = '0' } = credentials.metadata;
  const isNewer = BigInt(resourceVersion) > BigInt(work.secrets?.[name] ?? 0);
  if (isNewer) throw new Failure('Superseded', `The Secret ${name} was changed meanwhile.`);
  const metadata = { annotations: { [ANNOTATION.rotatedBy]: operation.metadata.uid } };
  const patch = { metadata, data: renderApplicationSecret(component, newPassword()).data };
  return [{ verb: 'patch', kind: secrets, object: credentials, patch }];
}

function standingsOf(course: Course, snapshot: Snapshot): MemberStanding[] {
  return snapshot.members
    .filter(({ isWanted }) => isWanted)
    .map((member) => {
      const { observation } = member;
      if (!isRotated(course, snapshot)) return pending(member);
      if (observation?.passwordVersion === snapshot.credentials?.metadata.resourceVersion)
        return done(member, 'asks for the new password');
      return observation?.ready ? running(member, 'applying the password') : diagnosed(snapshot, member);
    });
}

export const rotateCredentials: Verb<VerbFields['rotateCredentials']> = {
  startsFrom: ['Running', 'Updating', 'Degraded'],
  waitsIn: ['Creating', 'Failed'],

  check(_, target) {
    if (!isCluster(target.object)) {
      const fix = 'Aim it at the Cluster, or edit the Secret that the MemberSet names.';
      throw new Failure('Unsupported', `rotateCredentials: only a Cluster has a password that Baton makes. ${fix}`);
    }
    const own = target.object.spec.credentials?.secretName;
    if (own !== undefined)
      throw new Failure('Unsupported', `rotateCredentials: the password is from your Secret ${own}. Change it there.`);
    if (target.sets.some(({ policy }) => !policy.traits.appliesPassword))
      throw new Failure(
        'Unsupported',
        `rotateCredentials: the Engine of ${describe(target)} cannot change a password.`,
      );
  },

  begin(_, target) {
    const versions = target.sets.flatMap(({ credentials }) =>
      credentials ? [[credentials.metadata.name, credentials.metadata.resourceVersion ?? '0'] as const] : [],
    );
    return { sets: partsOf(target).map(({ setName }) => setName), secrets: Object.fromEntries(versions) };
  },

  follow(course) {
    const { target, work } = course;
    const sets = setsNamed(target, work.sets);
    const effects = sets.flatMap((snapshot) => planRotation(course, snapshot));
    const members = sets.flatMap((snapshot) => standingsOf(course, snapshot));
    const isDone = sets.length === work.sets.length && areDone(members);
    const result = `The new password is in force, and in the Secret ${Object.keys(work.secrets ?? {}).join(', ')}.`;
    // A password that applications may already have read is not taken back.
    return { members, effects, isMidStep: !work.ending, result: isDone ? result : undefined };
  },
};
