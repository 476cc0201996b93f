import { stripVTControlCharacters } from 'node:util';

const CODES = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] };
export type Colour = keyof typeof CODES;

/** Whether standard output is a terminal that can be drawn on. */
export const isTerminal = (): boolean => Boolean(process.stdout.isTTY) && process.env.TERM !== 'dumb';

export function paint(colour: Colour | undefined, text: string): string {
  if (colour === undefined || text === '' || process.env.NO_COLOR || !isTerminal()) return text;
  const [on, off] = CODES[colour];
  return `\u001b[${on}m${text}\u001b[${off}m`;
}

/** Text from elsewhere, as one line that cannot steer a terminal. */
export function printable(text: string): string {
  return text
    .replaceAll(/ *[\t\n\r][\t\n\r ]*/g, ' ')
    .replaceAll(/[\p{Cc}\p{Bidi_Control}]/gu, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** In columns, for text whose characters take one each. */
export const widthOf = (text: string): number => stripVTControlCharacters(text).length;
