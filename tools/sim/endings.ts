/** How the Operations of a run ended, by verb. */
import type { VerbName } from '../../src/api/operation.ts';
import { VERB_NAMES } from '../../src/api/operation.ts';

/** The first two are of Operations that had not begun. */
const ENDINGS = ['Refused', 'Withdrawn', 'Succeeded', 'Failed', 'Cancelled'] as const;

export interface Ended {
  verb: VerbName;
  ending: (typeof ENDINGS)[number];
}

const countOf = (all: Ended[], verb: VerbName, ending: Ended['ending']): number =>
  all.filter((one) => one.verb === verb && one.ending === ending).length;

export function tableOf(all: Ended[]): string {
  const row = (title: string, cells: readonly (string | number)[]): string =>
    title.padEnd(18) + cells.map((cell) => String(cell).padStart(11)).join('');
  const countsOf = (verb: VerbName): number[] => ENDINGS.map((ending) => countOf(all, verb, ending));
  return [row('Operations', ENDINGS), ...VERB_NAMES.map((verb) => row(verb, countsOf(verb)))].join('\n');
}

/** Most Operations are over before a cancel arrives, so only a thorough run is sure to land one on every verb. */
export function missedEndings(all: Ended[], isThorough: boolean): string[] {
  const owed: Ended['ending'][] = isThorough ? ['Succeeded', 'Cancelled'] : ['Succeeded'];
  return VERB_NAMES.flatMap((verb) =>
    owed.filter((ending) => countOf(all, verb, ending) === 0).map((ending) => `${verb} ends ${ending}`),
  );
}
