import { z } from 'zod';
import { listOf } from '../base/wording.ts';
import { checked, text } from './schema.ts';

const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'] as const;
const DAY_MINUTES = 24 * 60;
const WEEK_MINUTES = 7 * DAY_MINUTES;
export const DEFAULT_ZONE = 'UTC';

export const maintenanceWindow = z
  .object({
    days: z.array(z.enum(DAYS)).min(1).max(7).optional().describe('The days that it opens on. The default is all.'),
    start: checked(text(16), {
      rule: "self.matches('^([01][0-9]|2[0-3]):[0-5][0-9]$')",
      message: 'write hours and minutes, from "00:00" to "23:59", in quotes',
    }).describe('When it opens, in quotes: "02:30".'),
    durationMinutes: z.int32().min(1).max(WEEK_MINUTES).describe('How long it stays open.'),
    timeZone: text(64).min(1).optional().describe('Such as Europe/Berlin. The default is UTC.'),
  })
  .describe('A rollout begins only while it is open, or for an Operation. Failovers and node drains never wait.');
export type MaintenanceWindow = z.infer<typeof maintenanceWindow>;

const formats = new Map<string, Intl.DateTimeFormat>();

function formatFor(timeZone = DEFAULT_ZONE): Intl.DateTimeFormat | undefined {
  const parts = { weekday: 'short', hour: 'numeric', minute: 'numeric', hourCycle: 'h23' } as const;
  const key = timeZone.toLowerCase();
  // Intl takes some abbreviations, and its BST is in Bangladesh.
  if (key !== 'utc' && !key.includes('/')) return undefined;
  try {
    if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat('en-US', { ...parts, timeZone }));
  } catch {
    // There is no such zone.
  }
  return formats.get(key);
}

export function zoneFault(field: string, timeZone: string | undefined): string | undefined {
  if (timeZone === undefined || formatFor(timeZone)) return undefined;
  return `${field}: there is no zone "${timeZone}". Write UTC, or a region and a city, such as Europe/Berlin.`;
}

export const windowFault = (window: MaintenanceWindow | undefined): string | undefined =>
  zoneFault('spec.maintenanceWindow.timeZone', window?.timeZone);

/** Zero while it is open. It goes by the zone's clock, so a change to or from summer time is not foreseen. */
export function msUntilOpen(
  { days = [...DAYS], start, durationMinutes, timeZone }: MaintenanceWindow,
  date: Date,
): number {
  const parts = formatFor(timeZone)?.formatToParts(date);
  if (!parts) return Infinity;
  const part = (type: string): string => parts.find((one) => one.type === type)?.value ?? '';
  const minuteOf = (day: string, hour = '', minute = ''): number =>
    DAYS.findIndex((one) => one === day) * DAY_MINUTES + Number(hour) * 60 + Number(minute);
  const now = minuteOf(part('weekday'), part('hour'), part('minute'));
  const since = days.map((day) => (now - minuteOf(day, ...start.split(':')) + WEEK_MINUTES) % WEEK_MINUTES);
  if (since.some((minutes) => minutes < durationMinutes)) return 0;
  return (WEEK_MINUTES - Math.max(...since)) * 60_000 - (date.getTime() % 60_000);
}

export const describeWindow = ({ days, start, timeZone = DEFAULT_ZONE }: MaintenanceWindow): string =>
  `${days ? `on ${listOf(days)}` : 'every day'} at ${start} ${timeZone}`;
