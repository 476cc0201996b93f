import { paint, printable } from '../output/text.ts';
import type { Colour } from '../output/text.ts';

export interface Layout {
  width: number;
  isWide: boolean;
  now: Date;
}

export const cell = (text: string | undefined, colour?: Colour): string =>
  paint(text ? colour : 'dim', printable(text || '-'));
