import type { LeaderRecord } from '../../api/record.ts';
import type { Observation } from '../../protocol/messages.ts';

/** What a member says once it has obeyed a record, if every log that runs is equally long. */
export function underRecord(record: LeaderRecord, name: string, running: string[]): Partial<Observation> {
  const { leader, lineage, serial } = record;
  if (leader === undefined)
    return { record, state: 'sealed', fenced: true, seal: { position: lineage.at(-1)?.start ?? '0', lineage } };
  if (leader !== name) return { record, state: 'follower', ready: true, streaming: running.includes(leader) };
  const followers = running.filter((other) => other !== name);
  return { record, state: 'leader', ready: true, followers, closeFollowers: followers, confirmedSerial: serial };
}
