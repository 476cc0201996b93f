import { listOf, nearest } from '../base/wording.ts';

/** A failure that its message explains, in one line. As with kubectl, every failure exits with 1. */
export class CliError extends Error {
  override readonly name = 'CliError';
}

const MAX_CHOICES = 15;

export function choicesOf(choices: string[], conjunction: 'and' | 'or' = 'and'): string {
  const more = choices.length - MAX_CHOICES;
  return listOf(more > 0 ? [...choices.slice(0, MAX_CHOICES), `${more} more`] : choices, conjunction);
}

export function unknownName(place: string, what: string, name: string, choices: string[]): CliError {
  const guess = nearest(name, choices);
  const offer = choices.length === 0 ? 'It has none' : `It has ${choicesOf(choices)}`;
  const hint = guess && choices.length > 1 ? `. Did you mean ${guess}?` : '';
  return new CliError(`${place} has no ${what} "${name}". ${offer}${hint}`);
}
