import { memberHost } from '../../api/names.ts';
import { fieldOf } from '../../control/secrets.ts';
import { compareRecords } from '../../protocol/lineage.ts';
import type { Order } from '../../protocol/messages.ts';
import { backupOrderFor } from '../backups/orders.ts';
import { recoveryOrderFor } from '../backups/recovery.ts';
import { contentsVersionOf, orderedContentsOf } from '../contents.ts';
import { memberNamed } from '../facts.ts';
import type { MemberView } from '../snapshot.ts';
import { sourceFor } from '../source.ts';
import type { Recorded } from './decision.ts';
import { recordedView } from './facts.ts';

/** The order that a member lacks, if any. It only ever carries a record that the API has stored. */
export function missingOrder(snapshot: Recorded, member: MemberView): Order | undefined {
  const { set, record, policy, credentials } = snapshot;
  const { name, namespace = '', generation = 0 } = set.metadata;
  const observation = recordedView(snapshot, member);
  const stored = observation?.record;
  if (!observation || (stored && compareRecords(record, stored) < 0)) return undefined;

  const address = memberNamed(snapshot, record.leader)?.pod?.status?.podIP;
  const leads = member.name === record.leader;
  const versions = [credentials?.metadata.resourceVersion, leads ? contentsVersionOf(snapshot) : undefined];
  const [keeping, recovering] = [backupOrderFor(snapshot, member), recoveryOrderFor(snapshot, member)];
  const ofBackups = [keeping.version ?? [], recovering.version ?? []].flat();
  const { source, version: ofSource = [], obstacle } = sourceFor(snapshot, member);
  const id = [record.epoch, record.serial, generation, address, ...versions, ...ofBackups, ofSource].flat().join('/');
  if (observation.orderId === id || obstacle !== undefined) return undefined;
  return {
    id,
    record,
    upstream: record.leader === undefined ? undefined : { host: memberHost(record.leader, name, namespace), address },
    generation,
    parameters: policy.accepted.parameters ?? {},
    detectionSeconds: policy.detectionMs / 1000,
    password: fieldOf(credentials, 'password'),
    passwordVersion: credentials?.metadata.resourceVersion,
    contents: leads ? orderedContentsOf(snapshot) : undefined,
    archives: keeping.backup && policy.traits.backups?.hasLog,
    backup: keeping.backup,
    recovery: recovering.recovery,
    source,
  };
}
