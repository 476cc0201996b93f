import { paint, printable } from './text.ts';

const GOOD = ['Running', 'Succeeded'];
const BAD = ['Failed', 'Degraded'];
const RESTING = ['Stopped', 'Cancelled'];

/** The phase of a Cluster or of an Operation, in its colour. */
export function paintPhase(phase: string): string {
  const colour = GOOD.includes(phase)
    ? 'green'
    : BAD.includes(phase)
      ? 'red'
      : RESTING.includes(phase)
        ? 'dim'
        : 'yellow';
  return paint(colour, printable(phase));
}
