/** How the Operations of a run ended, by verb. */
import type { VerbName } from '../../src/api/operation.ts';
import { IMAGE_VERBS, VERB_NAMES } from '../../src/api/operation.ts';

/** Nothing models Ceph, so the verbs of an RbdMirror are tested only in the lab. */
const SIMULATED_VERBS = VERB_NAMES.filter((verb) => !IMAGE_VERBS.some((other) => other === verb));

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
  return [row('Operations', ENDINGS), ...SIMULATED_VERBS.map((verb) => row(verb, countsOf(verb)))].join('\n');
}

/** Most Operations are over before a cancel arrives, so only a thorough run is sure to land one on every verb. */
export function missedEndings(all: Ended[], isThorough: boolean): string[] {
  const owed: Ended['ending'][] = isThorough ? ['Succeeded', 'Cancelled'] : ['Succeeded'];
  return SIMULATED_VERBS.flatMap((verb) =>
    owed.filter((ending) => countOf(all, verb, ending) === 0).map((ending) => `${verb} ends ${ending}`),
  );
}
