import type { MemberSet } from '../api/member-set.ts';
import { keyringName, LABEL } from '../api/names.ts';
import { isOrphanOf } from '../control/orphans.ts';
import type { Sources } from '../control/caches.ts';
import type { Infrastructure } from '../control/infrastructure.ts';
import { rootOf, subjectKey } from '../control/operations.ts';
import type { Claim, KubeObject, Pod, Secret } from '../kube/objects.ts';
import { isControlledBy, keyOf } from '../kube/objects.ts';
import { documentsOf } from './documents.ts';
import { policyOf } from './policy.ts';
import { regimeOf } from './regimes.ts';
import { losesClaim, observeOperations } from './requests.ts';
import { revisionOf } from './revision.ts';
import type { Hearing, MemberView, Snapshot } from './snapshot.ts';
import { UNHEARD } from './snapshot.ts';
import { dependentsOf, keyringOwnerOf, parentOf } from './tiers/relatives.ts';

const memberOf = ({ metadata }: Claim): string => metadata.labels?.[LABEL.member] ?? '';

/** A stop would take its data with it, and so waits until it has a new claim. */
const runsOnDeletedClaim = (member: MemberView): boolean =>
  member.isWanted &&
  losesClaim(member) &&
  member.pod?.spec.nodeName !== undefined &&
  !member.pod.metadata.deletionTimestamp;

function rootIn({ clusters }: Sources, set: MemberSet): KubeObject | undefined {
  const root = rootOf(set);
  const cluster = clusters.get(keyOf(root));
  if (root === set) return set;
  return cluster?.metadata.uid === root.metadata.uid ? cluster : undefined;
}

/** A user may not see the nodes, so the CLI goes without them. */
export function observe(
  set: MemberSet,
  caches: Sources,
  hear: (pod: Pod) => Hearing,
  date: Date,
  nodes?: Infrastructure,
): Snapshot {
  const alone = (one: MemberSet): Snapshot => observeAlone(one, caches, hear, date, nodes);
  const parent = parentOf(set, caches);
  return Object.assign(alone(set), {
    parent: parent && alone(parent),
    dependents: dependentsOf(set, caches).map(alone),
  });
}

function observeAlone(
  set: MemberSet,
  caches: Sources,
  hear: (pod: Pod) => Hearing,
  date: Date,
  nodes: Infrastructure | undefined,
): Snapshot {
  const { name, namespace } = set.metadata;
  const key = (objectName: string): string => `${namespace}/${objectName}`;
  const policy = policyOf(set);
  const { wanted } = policy;
  const { record, roster } = set.status ?? {};
  const labelledPods = caches.pods.indexed(keyOf(set));
  const ownPods = labelledPods.filter((pod) => isControlledBy(pod, set));
  const allClaims = caches.claims.indexed(keyOf(set));
  const firstVolume = set.spec.volumeClaimTemplates?.[0]?.metadata.name;

  const others = (record?.members ?? [])
    .concat(Object.keys(record?.volumes ?? roster?.seats ?? {}))
    .concat(ownPods.map((pod) => pod.metadata.name))
    .concat(allClaims.map(memberOf))
    .filter((member) => member !== '' && !wanted.includes(member));
  const inOrder = [...new Set(others)].sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  const members = wanted.concat(inOrder).map((member): MemberView => {
    const claims = allClaims.filter((claim) => memberOf(claim) === member);
    const claim = claims.find(({ metadata }) => metadata.labels?.[LABEL.volume] === firstVolume);
    const named = caches.pods.get(key(member));
    const pod = named && isControlledBy(named, set) ? named : undefined;
    const strayPod = pod ? undefined : named;
    const { host, homes } = nodes?.locate(pod, claims) ?? {};
    const { contact, observation } = pod ? hear(pod) : UNHEARD;
    return {
      name: member,
      isWanted: wanted.includes(member),
      claim,
      claims,
      pod,
      strayPod,
      contact,
      observation,
      host,
      homes,
    };
  });

  // What Baton wrote for this very set needs no label of consent, which would offer it to other sets too.
  const ownSecret = (one: string): Secret | undefined =>
    caches.secrets
      .indexed(keyOf(set))
      .find((found) => found.metadata.name === one && isControlledBy(found, rootOf(set)));
  const secret = set.spec.credentials && key(set.spec.credentials.secretName);
  return {
    set,
    root: rootIn(caches, set),
    regime: regimeOf(policy.traits, record),
    record,
    roster,
    policy: policy.isStopped && members.some(runsOnDeletedClaim) ? { ...policy, isStopped: false } : policy,
    updateRevision: revisionOf(set.spec),
    members,
    orphans: labelledPods.filter((pod) => isOrphanOf(set, LABEL.memberSet, pod)),
    services: caches.services.indexed(keyOf(set)),
    serviceNamed: (service) => caches.services.get(key(service)),
    budget: caches.budgets.get(key(name)),
    keyring: caches.secrets.get(key(keyringName(keyringOwnerOf(set)))),
    credentials: secret === undefined ? undefined : (caches.secrets.get(secret) ?? caches.watchedSecrets.get(secret)),
    watchedSecret: (one) => caches.watchedSecrets.get(key(one)),
    documents: policy.traits.takesDocuments
      ? documentsOf(set, (one) => caches.watchedSecrets.get(key(one)) ?? ownSecret(one))
      : undefined,
    parent: undefined,
    dependents: [],
    ...observeOperations(set, caches),
    backups: set.spec.backup ? caches.backups.indexed(subjectKey(rootOf(set))) : [],
    date,
  };
}
