import type { Backup } from '../api/backup.ts';
import type { MemberSet } from '../api/member-set.ts';
import type { LeaderRecord } from '../api/record.ts';
import type { RunningOperation } from '../api/replication.ts';
import type { Roster } from '../api/roster.ts';
import type { Request } from '../api/work.ts';
import type { Wait } from '../control/conditions.ts';
import type { Whereabouts } from '../control/infrastructure.ts';
import type { Claim, DisruptionBudget, KubeObject, Pod, Secret, Service } from '../kube/objects.ts';
import type { Observation } from '../protocol/messages.ts';
import type { Documents } from './documents.ts';
import type { Policy } from './policy.ts';
import type { Regime } from './regime.ts';

/**
 * `silent` may be the network's fault, while `absent` is certain: there is no agent at the pod's address.
 * With `dialling` it is too early to tell: the link is new, or a slow heartbeat is only a little late.
 */
export type Contact = 'heard' | 'dialling' | 'silent' | 'absent';

export interface Hearing {
  contact: Contact;
  /** Set only while the agent is heard. */
  observation?: Observation;
}

export const UNHEARD: Hearing = { contact: 'absent' };

export interface MemberView extends Hearing, Whereabouts {
  name: string;
  /** Whether the spec asks for it. */
  isWanted: boolean;
  pod?: Pod;
  /** A pod of that name which this set does not own, such as one of a deleted namesake. */
  strayPod?: Pod;
  /** The first of its claims, which holds the agent's state. */
  claim?: Claim;
  claims: Claim[];
}

/** All that one pass knows about one MemberSet. */
export interface Snapshot {
  set: MemberSet;
  /** The object that users made: its Cluster, or itself. Unset if that is anything else, or not in view. */
  root: KubeObject | undefined;
  regime: Regime;
  /** A set has one of these two once it has begun, unless it is stateless. */
  record: LeaderRecord | undefined;
  roster: Roster | undefined;
  policy: Policy;
  updateRevision: string;
  /** Those that are wanted, in order, and then any that only the status, a pod or a claim knows of. */
  members: MemberView[];
  /** Pods that were made for a set of this name, and that it has yet to adopt. */
  orphans: Pod[];
  /** Those that carry the set's label. */
  services: Service[];
  serviceNamed: (name: string) => Service | undefined;
  budget: DisruptionBudget | undefined;
  keyring: Secret | undefined;
  credentials: Secret | undefined;
  /** One that its owner has labelled for Baton to read. */
  watchedSecret: (name: string) => Secret | undefined;
  /** Unset where the driver takes none. */
  documents: Documents | undefined;
  /** The set that it depends on, and those that depend on it. They have no relatives of their own here. */
  parent: Snapshot | undefined;
  dependents: Snapshot[];
  /** The Operations that are running on it, and what they ask. */
  operations: RunningOperation[];
  requests: (Request & { operationUid: string })[];
  /** Those of its Cluster, or its own. None unless it has a repository. */
  backups: Backup[];
  /** Why a rollout that is due may not begin yet. */
  hold?: Wait | undefined;
  /** For how much longer the nodes' proxies may miss a change of a Service. */
  proxyLagMs?: number;
  date: Date;
}
