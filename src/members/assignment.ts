/** What a member is told where Baton does not elect. */
import type { Roster } from '../api/roster.ts';
import { fieldOf } from '../control/secrets.ts';
import type { Assignment, Rebalance } from '../protocol/messages.ts';
import { backupOrderFor } from './backups/orders.ts';
import { recoveryOrderFor } from './backups/recovery.ts';
import { colleagueOf, leaveOf } from './departures/leave.ts';
import { can, departureOf, isHalting, isHealthy } from './facts.ts';
import type { MemberView, Snapshot } from './snapshot.ts';
import type { Sourcing } from './source.ts';
import { oldLeader } from './source.ts';

function rebalanceOf(snapshot: Snapshot, { pod }: MemberView): Rebalance | undefined {
  const asked = snapshot.requests.find(({ rebalance }) => rebalance && rebalance.podUid === pod?.metadata.uid);
  if (!asked?.rebalance) return undefined;
  const among = snapshot.members.filter((member) => member.isWanted && isHealthy(snapshot, member));
  return {
    id: asked.operationUid,
    settings: asked.rebalance.settings,
    among: among.map((member) => colleagueOf(snapshot, member)),
  };
}

function hasAcceptedDocuments({ documents, members }: Snapshot): boolean {
  const version = documents && 'version' in documents ? documents.version : undefined;
  return members.some(
    ({ observation }) => observation?.documentsVersion === version && observation?.rejectedParameters === undefined,
  );
}

/** A member that has documents gets no new ones under a pause, or before the parent, which may share them, has taken its own. */
function documentsFor({ documents, policy, parent }: Snapshot, { observation }: MemberView): Partial<Assignment> {
  const isNew =
    documents && 'version' in documents && (observation?.documentsVersion ?? documents.version) !== documents.version;
  const isHeld = isNew && (policy.isPaused || (parent !== undefined && !hasAcceptedDocuments(parent)));
  if (!documents || 'obstacle' in documents || isHeld) return {};
  return { documents: documents.all, documentsVersion: documents.version };
}

/** One member takes the lead from the last of the old pods. */
function leadToTake(snapshot: Snapshot, member: MemberView): Sourcing {
  const adoption = snapshot.set.status?.adoption;
  if (adoption?.phase !== 'HandingOver' || snapshot.regime.leader(snapshot)) return {};
  return member === snapshot.members.find(({ observation }) => observation?.ready)
    ? oldLeader(snapshot, adoption, member)
    : {};
}

/** Undefined if the member has it already. */
export function assignmentFor(
  snapshot: Snapshot,
  member: MemberView,
  group: { roster: Roster } & Pick<Assignment, 'peers' | 'handsOver'>,
): Assignment | undefined {
  const { set, policy, credentials } = snapshot;
  const { generation = 0 } = set.metadata;
  const passwordVersion = credentials?.metadata.resourceVersion;
  const leave = leaveOf(snapshot, member);
  const rebalance = rebalanceOf(snapshot, member);
  const documents = documentsFor(snapshot, member);
  const drainsOnExit = can(snapshot, 'drain') && !isHalting(snapshot) && !departureOf(snapshot, member)?.isOverdue;
  const listed = group.peers?.map(({ name, isVoter }) => `${name}:${isVoter}`);
  const [keeping, recovering] = [backupOrderFor(snapshot, member), recoveryOrderFor(snapshot, member)];
  const { source, version: ofSource } = leadToTake(snapshot, member);
  const id = [
    [group.roster.serial, generation, group.handsOver, listed, passwordVersion],
    [drainsOnExit, leave?.id, rebalance?.id, documents.documentsVersion],
    keeping.version ?? [],
    recovering.version ?? [],
    ofSource ?? [],
  ]
    .flat()
    .join('/');
  if (member.observation?.orderId === id) return undefined;
  return {
    id,
    ...group,
    generation,
    roles: policy.traits.roles,
    actions: set.spec.actions ?? {},
    password: fieldOf(credentials, 'password'),
    passwordVersion,
    parameters: policy.accepted.parameters,
    ...documents,
    drainsOnExit,
    leave,
    rebalance,
    backup: keeping.backup,
    recovery: recovering.recovery,
    source,
  };
}
