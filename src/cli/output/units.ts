import type { ImageFigures } from '../../protocol/mirror.ts';

const SPANS = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
  ['s', 1],
] as const;

/** "45s", "3m20s", "12m", "2d4h": the second unit only while the first is a single digit. */
export function duration(ms: number): string {
  const total = Math.max(0, Math.floor(ms / 1000));
  const index = SPANS.findIndex(([, size]) => total >= size);
  const [first, second] = [SPANS[index], SPANS[index + 1]];
  if (!first) return '0s';
  const whole = Math.floor(total / first[1]);
  const rest = second && whole < 10 ? Math.floor((total % first[1]) / second[1]) : 0;
  return `${whole}${first[0]}${rest > 0 ? `${rest}${second?.[0]}` : ''}`;
}

export const age = (time: string | undefined, now: Date): string =>
  time ? duration(now.getTime() - Date.parse(time)) : '';

export function amount(value: bigint, unit: 'bytes' | 'entries'): string {
  if (unit === 'entries') return `${value} ${value === 1n ? 'entry' : 'entries'}`;
  const power = Math.min(4, Math.floor((value.toString(2).length - 1) / 10));
  return power === 0 ? `${value} B` : `${(Number(value) / 1024 ** power).toFixed(1)} ${'KMGT'[power - 1]}iB`;
}

export const sizeOf = (bytes: number | undefined): string | undefined =>
  bytes === undefined ? undefined : amount(BigInt(bytes), 'bytes');

export function imageLag({ secondsBehind, entriesBehind }: ImageFigures): string {
  if (entriesBehind !== undefined) return amount(BigInt(entriesBehind), 'entries');
  return secondsBehind === undefined ? 'unknown' : duration(secondsBehind * 1000);
}
