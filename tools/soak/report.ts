import type { Entry } from '../../src/check/ledger.ts';
import { longestGapMs } from '../../src/check/ledger.ts';
import type { Strike } from './mix.ts';
import type { Subject } from './site.ts';

/** A pause that is longer counts, whole, as time without service. */
const NOTICED_MS = 1000;
/** How far an engine that replicates after it acknowledges may be behind. */
const UNREPLICATED_MS = 2000;

export function availabilityOf(entries: Entry[]): number {
  const times = entries
    .filter((entry, index) => entry.outcome === 'acknowledged' || index === entries.length - 1)
    .map(({ endedAt }) => endedAt);
  const pauses = times.map((time, index) => time - (times[index - 1] ?? time)).filter((ms) => ms > NOTICED_MS);
  return 1 - pauses.reduce((sum, ms) => sum + ms, 0) / ((times.at(-1) ?? 0) - (times[0] ?? 0));
}

/** The first write to be acknowledged after the longest pause. */
export function endOfLongestPause(entries: Entry[]): Entry | undefined {
  const stored = entries.filter(({ outcome }) => outcome === 'acknowledged');
  const pauses = stored.map((entry, index) => ({ entry, ms: entry.endedAt - (stored[index - 1] ?? entry).endedAt }));
  return pauses.toSorted((a, b) => b.ms - a.ms)[0]?.entry;
}

/** Of the lost writes, those that no failure excuses. */
export function promisedAmong(
  lost: Entry[],
  subject: Pick<Subject, 'name' | 'losesAtFailures'>,
  strikes: Strike[],
): Entry[] {
  const failures = strikes.filter(({ isPlanned, subjects }) => !isPlanned && subjects.includes(subject.name));
  const isExcused = ({ endedAt }: Entry): boolean =>
    failures.some(({ from, until = Infinity }) => endedAt > from - UNREPLICATED_MS && endedAt < until);
  return lost.filter((entry) => !subject.losesAtFailures || !isExcused(entry));
}

export async function writesTable(
  subjects: Subject[],
  strikes: Strike[],
): Promise<{ table: string[][]; broken: string[] }> {
  const table = [
    ['Cluster', 'Faults', 'Acknowledged', 'Lost', 'Of those promised', 'Available', 'Longest pause', 'In fault no.'],
  ];
  const broken: string[] = [];
  await Promise.all(subjects.map(({ writer }) => writer.stop()));
  for (const subject of subjects) {
    const { name, database, writer } = subject;
    const { acknowledged, lost, phantom } = await database.audit();
    const ids = new Set(lost);
    const promised = promisedAmong(
      writer.entries.filter(({ id }) => ids.has(id)),
      subject,
      strikes,
    );
    const during = (entry: Entry): number =>
      strikes.findLastIndex(({ from, subjects: hit }) => hit.includes(name) && from <= entry.endedAt) + 1;
    if (promised.length > 0)
      broken.push(
        `${name} lost ${promised.length} promised writes, after faults ${[...new Set(promised.map(during))].join(', ')}.`,
      );
    if (phantom.length > 0) broken.push(`${name} stored ${phantom.length} writes that it had refused.`);
    const resumed = endOfLongestPause(writer.entries);
    table.push([
      name === 'emqx' ? 'emqx (stand-in)' : name,
      ...[
        strikes.filter((strike) => strike.subjects.includes(name)).length,
        acknowledged,
        lost.length,
        promised.length,
      ].map(String),
      `${(100 * availabilityOf(writer.entries)).toFixed(2)}%`,
      `${(longestGapMs(writer.entries) / 1000).toFixed(1)} s`,
      resumed ? String(during(resumed)) : '',
    ]);
  }
  return { table, broken };
}

export function faultsTable(strikes: Strike[]): string[][] {
  const rows = [...new Set(strikes.map(({ fault }) => fault))].toSorted().map((fault) => {
    const all = strikes.filter((strike) => strike.fault === fault);
    const survived = all.flatMap(({ from, until }) => (until === undefined ? [] : [(until - from) / 1000]));
    return [fault, String(all.length), String(survived.length), `${Math.max(0, ...survived).toFixed(0)} s`];
  });
  return [['Fault', 'Injected', 'Survived', 'Slowest recovery'], ...rows];
}
