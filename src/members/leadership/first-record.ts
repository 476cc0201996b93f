import { isUnderWay } from '../../api/bootstrap.ts';
import type { LeaderRecord } from '../../api/record.ts';
import { followsSource, RECORD_FORMAT, THE_SOURCE } from '../../api/record.ts';
import { compareRecords, ORIGIN } from '../../protocol/lineage.ts';
import { majorityOf } from '../../protocol/quorum.ts';
import { whyVolumesCannotDecide } from '../datasets.ts';
import { namesOf } from '../facts.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import type { Decision } from './decision.ts';

/** A dataset is initialised only when every volume is empty. */
export function planFirstRecord(snapshot: Snapshot, newDatasetId: string): Decision {
  const adoption = snapshot.set.status?.adoption;
  if (isUnderWay(adoption)) return { record: ledFromOutside(snapshot, newDatasetId) };
  const wait = whyVolumesCannotDecide(snapshot);
  if (wait) return { wait };
  const heard = snapshot.members.filter(({ observation }) => observation);
  const records = heard.flatMap(({ observation }) => observation?.record ?? []).toSorted(compareRecords);
  const latest = records.at(-1);
  if (latest) return { record: readBack(snapshot, latest) };
  const replicates = snapshot.set.spec.bootstrap?.replicate !== undefined;
  return { record: replicates ? ledFromOutside(snapshot, newDatasetId) : founded(snapshot, heard, newDatasetId) };
}

function ledFromOutside({ policy: { wanted }, date }: Snapshot, datasetId: string): LeaderRecord {
  const detail = 'a server outside Baton leads';
  return {
    format: RECORD_FORMAT,
    datasetId,
    epoch: 0,
    serial: 1,
    members: wanted,
    copies: majorityOf(wanted.length),
    earlier: [],
    volumes: {},
    lineage: ORIGIN,
    change: { kind: 'ColdStart', cause: 'Source', detail, from: THE_SOURCE, at: date.toISOString(), streak: 1 },
  };
}

function readBack({ date, members }: Snapshot, found: LeaderRecord): LeaderRecord {
  // The source may still take writes.
  if (followsSource(found)) return { ...found, serial: found.serial + 1 };
  const at = date.toISOString();
  const isUnborn = found.change.kind === 'Bootstrap' && found.leader === undefined;
  const from = found.leader ?? found.change.from;
  // A leader that still serves is sealed first, as before a halt, so that no write is lost.
  const isServing = members.some(({ name, observation }) => name === from && observation?.state === 'leader');
  const cause = isServing ? 'Halt' : 'ColdStart';
  const detail = isServing
    ? 'the record was read back from the volumes'
    : 'the members started again from their volumes';
  return {
    ...found,
    // The lost status may have been one epoch ahead of every member.
    epoch: found.epoch + 2,
    serial: found.serial + 1,
    leader: undefined,
    change: isUnborn ? found.change : { kind: 'ColdStart', cause, detail, from, to: from, at, streak: 1 },
  };
}

function founded({ members, policy, date }: Snapshot, heard: MemberView[], datasetId: string): LeaderRecord {
  const [from = ''] = namesOf(heard);
  const counted = policy.durability === 'Required' ? namesOf(members.filter(({ isWanted }) => isWanted)) : [from];
  return {
    format: RECORD_FORMAT,
    datasetId,
    epoch: 1,
    serial: 1,
    members: counted,
    copies: majorityOf(counted.length),
    earlier: [],
    volumes: Object.fromEntries(heard.map(({ name, observation }) => [name, observation?.volumeId ?? ''])),
    lineage: ORIGIN,
    change: {
      kind: 'Bootstrap',
      cause: 'Bootstrap',
      detail: 'the dataset is new',
      from,
      at: date.toISOString(),
      streak: 1,
    },
  };
}
