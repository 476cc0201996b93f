/** A number in [0, 1). */
export type Random = () => number;

/** Sixteen hex digits that tell things apart. They are no secret. */
export function randomId(random: Random): string {
  return Array.from({ length: 16 }, () => Math.floor(random() * 16).toString(16)).join('');
}
