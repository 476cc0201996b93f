import type { Random } from './clock.ts';

/** Sixteen hex digits that tell things apart. They are no secret. */
export function randomId(random: Random): string {
  return Array.from({ length: 16 }, () => Math.floor(random() * 16).toString(16)).join('');
}
