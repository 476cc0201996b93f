/** What an adoption would take over, what stands in its way, and what its user should know first. */
import type { Adopt, Adoption } from '../api/bootstrap.ts';
import { ADOPTION_FORMAT } from '../api/bootstrap.ts';
import type { Cluster } from '../api/cluster.ts';
import { LABEL } from '../api/names.ts';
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
import type { Survey } from './survey.ts';
import { guessSurvey, planSurvey } from './survey.ts';

type Found = Omit<Adoption, 'phase' | 'message'> & Required<Pick<Adoption, 'obstacles' | 'unlabelled'>>;

export interface Findings {
  found: Found;
  survey: Survey;
  /** The value of the label by which a user consents. */
  consent: string;
  /** Whether something stands in the way whatever the scouts say. */
  hasEvidentObstacle: boolean;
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

export function gatherFindings(
  snapshot: Snapshot,
  adopt: Adopt,
  premises: Premises,
  installation: Installation,
): Findings {
  const { set, policy } = snapshot;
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
  const leadersPod = named(inventory.pods, survey.members.find(({ name }) => name === survey.leader)?.pod?.name);
  const found: Found = {
    format: ADOPTION_FORMAT,
    obstacles: [...evident, ...survey.obstacles],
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
  return { found, survey, consent, hasEvidentObstacle: evident.length > 0 };
}
