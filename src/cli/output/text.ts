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

/** Cuts a line, which may be painted, to a width. */
export function clip(line: string, width: number): string {
  if (widthOf(line) <= width) return line;
  let room = width - 1;
  // oxlint-disable-next-line no-control-regex
  return line.replaceAll(/(\u001b\[\d+m)|./gsu, (one, colour?: string) => {
    if (colour) return colour;
    room--;
    return room >= 0 ? one : room === -1 ? '…' : '';
  });
}

/** Breaks plain text at spaces, and within a word only where it is longer than a line. */
export function wrap(text: string, width: number): string[] {
  if (text.length <= width) return [text];
  const room = Math.max(width, 10);
  return text.match(new RegExp(`\\S(.{0,${room - 2}}\\S)?(?= |$)|\\S{${room}}`, 'g')) ?? [];
}

/** A terminal that does not know its size reports 0. */
export const screenWidth = (): number => (isTerminal() ? process.stdout.columns || 80 : Infinity);

export const paragraph = (text: string): string[] => wrap(printable(text), screenWidth());

/** Wraps the text beside its lead, which only the first line has. */
export function hanging(lead: string, text: string, colour?: Colour, width = screenWidth()): string[] {
  const lines = wrap(printable(text), width - lead.length);
  return lines.map((line, index) => (index === 0 ? lead : ' '.repeat(lead.length)) + paint(colour, line));
}

/** With an empty line between those that have any. */
export const spaced = (blocks: string[][]): string[] =>
  blocks.filter((lines) => lines.length > 0).flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
