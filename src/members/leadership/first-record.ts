import type { LeaderRecord } from '../../api/record.ts';
import { RECORD_FORMAT } from '../../api/record.ts';
import { compareRecords, ORIGIN } from '../../protocol/lineage.ts';
import { majorityOf } from '../../protocol/quorum.ts';
import { whyVolumesCannotDecide } from '../datasets.ts';
import { namesOf } from '../facts.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import type { Decision } from './decision.ts';

/** A dataset is initialised only when every volume is empty. */
export function planFirstRecord(snapshot: Snapshot, newDatasetId: string): Decision {
  const wait = whyVolumesCannotDecide(snapshot);
  if (wait) return { wait };
  const heard = snapshot.members.filter(({ observation }) => observation);
  const records = heard.flatMap(({ observation }) => observation?.record ?? []).toSorted(compareRecords);
  const latest = records.at(-1);
  return { record: latest ? adopted(snapshot, latest) : founded(snapshot, heard, newDatasetId) };
}

function adopted({ date, members }: Snapshot, found: LeaderRecord): LeaderRecord {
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
