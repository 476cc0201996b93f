/** All that comes before the first change. It ends in a plan that is fixed, or in what stands in the way of one. */
import type { Adopt, Adoption } from '../api/bootstrap.ts';
import { ADOPTION_FORMAT } from '../api/bootstrap.ts';
import type { Cluster } from '../api/cluster.ts';
import { LABEL } from '../api/names.ts';
import { listOf } from '../base/wording.ts';
import type { Effect } from '../control/effects.ts';
import { rootOf } from '../control/operations.ts';
import { noWatchedSecret } from '../control/secrets.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Installation } from '../members/installation.ts';
import { hasSecrets } from '../members/presence.ts';
import type { Snapshot } from '../members/snapshot.ts';
import { takeInventory } from './inventory.ts';
import { budgetObstacles, helmNotes, ownerObstacles } from './owners.ts';
import type { Premises } from './premises.ts';
import { named } from './premises.ts';
import { checkAskedOf } from './scout-pod.ts';
import { describeService, portsOf, serviceNotes, serviceObstacles, servicesToKeep } from './services.ts';
import { dismiss, guessSurvey, planSurvey, scoutsAmong } from './survey.ts';

/** What the scouts saw is acted on for this long. It is also how often they look again at what they have refused. */
const SURVEY_HOLDS_MS = 60_000;

export interface Step {
  adoption: Adoption;
  effects: Effect[];
}

function secretObstacles(
  { set, root, policy, watchedSecret }: Snapshot,
  { secretName, claimSelector }: Adopt,
): string[] {
  if (secretName !== undefined && !watchedSecret(secretName))
    return [`bootstrap.adopt.secretName: ${noWatchedSecret(secretName)}`];
  const isMadeUp = root !== set && !(root as Cluster | undefined)?.spec.credentials;
  return claimSelector && policy.traits.appliesPassword && isMadeUp
    ? [
        "A stopped server cannot be asked for the application's password, and Baton would replace it. Name a Secret with the one to keep in spec.credentials.",
      ]
    : [];
}

function outageNotes({ policy }: Snapshot, count: number): string[] {
  const hasStandIn = policy.traits.isElectedByBaton && policy.size > 1;
  if (count === 1 && !hasStandIn) return ['There is one pod, so it is an outage until its successor has started.'];
  return count === 2 ? ['There are two pods. If a write needs both, writes wait while the first is replaced.'] : [];
}

export function planChecks(snapshot: Snapshot, adopt: Adopt, premises: Premises, installation: Installation): Step {
  const { set, policy, date } = snapshot;
  const { statefulSet } = premises;
  const consent = rootOf(set).metadata.name;
  const inventory = takeInventory(snapshot, adopt, premises);
  const kept = servicesToKeep(snapshot, premises.services, inventory.pods, consent);
  const needingConsent: KubeObject[] = [...(statefulSet ? [statefulSet] : inventory.claims), ...kept];
  const unlabelled = needingConsent.filter(({ metadata }) => metadata.labels?.[LABEL.adopt] !== consent);
  const ofSecrets = secretObstacles(snapshot, adopt);
  const evident = [
    ...inventory.obstacles,
    ...ofSecrets,
    ...ownerObstacles([...new Set([...needingConsent, ...inventory.claims])], statefulSet),
    ...budgetObstacles(premises.budgets, inventory.pods),
    ...serviceObstacles(snapshot, kept),
  ];
  const canScout = hasSecrets(snapshot) && (adopt.secretName === undefined || ofSecrets.length === 0);
  const survey =
    policy.traits.adoption === 'scouted'
      ? planSurvey(snapshot, canScout ? inventory : { ...inventory, members: [] }, premises.pods, installation)
      : guessSurvey(snapshot, inventory);
  const obstacles = [...evident, ...survey.obstacles];
  const leadersPod = named(inventory.pods, survey.members.find(({ name }) => name === survey.leader)?.pod?.name);
  const found = {
    format: ADOPTION_FORMAT,
    obstacles,
    notes: [
      ...survey.notes,
      ...inventory.notes,
      ...outageNotes(snapshot, inventory.pods.length),
      ...serviceNotes(snapshot, premises.services, kept, consent),
      ...helmNotes(needingConsent),
    ],
    unlabelled: unlabelled.map(({ kind, metadata }) => ({ kind: kind as 'Service', name: metadata.name })),
    checkedFor: checkAskedOf(snapshot),
    statefulSet: statefulSet && { name: statefulSet.metadata.name, uid: statefulSet.metadata.uid ?? '' },
    members: survey.members,
    leader: survey.leader,
    services: kept.map((service) => describeService(snapshot, service, inventory.pods, leadersPod?.metadata.name)),
    ports: portsOf(inventory.pods),
  };
  const step = (phase: Adoption['phase'], message: string, effects = survey.effects): Step => ({
    adoption: { ...found, phase, message },
    effects,
  });

  const isHeld = policy.isPaused || policy.isStopped;
  const isWanted = evident.length === 0 && unlabelled.length === 0 && !isHeld;
  const isStale = isWanted && date.getTime() - (survey.endedAt ?? Infinity) > SURVEY_HOLDS_MS;
  const again = isStale ? dismiss(scoutsAmong(snapshot, premises.pods)) : survey.effects;
  const last = set.status?.adoption;
  if (survey.wait !== undefined)
    return last?.phase === 'Refused' && !survey.isStuck
      ? { adoption: last, effects: survey.effects }
      : step('Checking', survey.wait);
  if (obstacles.length > 0) return step('Refused', `Nothing was changed. ${obstacles.join(' ')}`, again);
  if (!hasSecrets(snapshot)) return step('Checking', "Baton waits for the set's keyring and credentials.", []);
  if (unlabelled.length > 0) {
    const objects = listOf(unlabelled.map(({ kind, metadata }) => `${kind} ${metadata.name}`));
    return step(
      'AwaitingConsent',
      `Nothing stands in the way. Baton begins once the label ${LABEL.adopt}=${consent} is on ${objects}. "baton adopt" shows the plan, and adds it.`,
    );
  }
  if (isHeld)
    return step(
      'AwaitingConsent',
      'Nothing stands in the way. Baton begins once the spec is neither paused nor stopped.',
    );
  if (isStale) return step('Checking', 'Baton reads the data once more before it begins.', again);
  return step('Replacing', 'The adoption begins.', dismiss(scoutsAmong(snapshot, premises.pods)));
}
