import { medianOf, printTable, seconds } from '../figures.ts';
import { BATON } from './baton.ts';
import { PARTS } from './breakdown.ts';
import type { Event } from './events.ts';
import type { Outcome } from './trial.ts';

export interface Series {
  engine: string;
  event: Event;
  contender: string;
  outcomes: Outcome[];
}

export const medianGapOf = ({ outcomes }: Series): number => medianOf(outcomes.map(({ gapMs }) => gapMs));
export const lostIn = ({ outcomes }: Series): number => outcomes.reduce((sum, { lost }) => sum + lost, 0);

/** It names the event that was measured, where that only stands for the one that it is compared in. */
export const labelOf = ({ contender, event }: Series, first: Series): string =>
  event === first.event ? contender : `${contender} (${event.name.toLowerCase()})`;

/** Baton's series for one event, and then each peer's. A peer that was measured without Baton stands alone. */
export function comparisonsIn(all: Series[]): [Series, ...Series[]][] {
  const compared = all
    .filter(({ contender }) => contender === BATON)
    .map((own): [Series, ...Series[]] => {
      const peers = all.filter(({ engine, contender }) => engine === own.engine && contender !== BATON);
      const on = (event: Event | undefined): Series[] => peers.filter((peer) => peer.event === event);
      return [own, ...(on(own.event).length > 0 ? on(own.event) : on(own.event.standIn))];
    });
  const alone = all.filter((series) => !compared.flat().includes(series));
  return [...compared, ...alone.map((series): [Series] => [series])];
}

export function printReport(all: Series[]): void {
  const comparisons = comparisonsIn(all);
  const gaps = comparisons.flatMap((compared) =>
    compared.map((series, index) => [
      index === 0 ? `${series.engine}: ${series.event.name}` : '',
      labelOf(series, compared[0]),
      String(series.outcomes.length),
      seconds(medianGapOf(series)),
      seconds(Math.max(...series.outcomes.map(({ gapMs }) => gapMs))),
      String(lostIn(series)),
      index === 0 ? '' : (medianGapOf(series) / medianGapOf(compared[0])).toFixed(1),
    ]),
  );
  printTable([['Write gap', 'Run by', 'Runs', 'Median', 'Worst', 'Writes lost', "Times Baton's"], ...gaps]);

  const parts = comparisons.flatMap(([{ engine, event, outcomes }]) => {
    const known = outcomes.flatMap(({ breakdown }) => breakdown ?? []);
    const medians = PARTS.map((part) => medianOf(known.map((one) => one[part])).toFixed(0));
    return known.length > 0 ? [[`${engine}: ${event.name}`, ...medians]] : [];
  });
  printTable([["Baton's gap, median ms", ...PARTS], ...parts]);
}
