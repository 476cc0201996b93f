import { Cron } from 'croner';
import { messageOf } from '../base/logger.ts';
import type { BackupSettings } from './repository.ts';
import { DEFAULT_ZONE, zoneFault } from './window.ts';

/** Undefined if it never comes. It fails for a schedule that `scheduleFault` refuses. */
export function nextRunAfter({ schedule, timeZone = DEFAULT_ZONE }: BackupSettings, date: Date): Date | undefined {
  return schedule === undefined ? undefined : (new Cron(schedule, { timezone: timeZone }).nextRun(date) ?? undefined);
}

export function scheduleFault(settings: BackupSettings | undefined): string | undefined {
  const { schedule, timeZone } = settings ?? {};
  const ofZone = zoneFault('spec.backup.timeZone', timeZone);
  if (ofZone !== undefined || !settings || schedule === undefined) return ofZone;
  const refusal = (why: string): string =>
    `spec.backup.schedule: "${schedule}" ${why}. Write minute, hour, day, month and weekday, such as "0 3 * * *".`;
  if (!/^\s*(@[a-z]+|[^\s:]+(\s+[^\s:]+){4})\s*$/.test(schedule)) return refusal('does not have five fields');
  try {
    return nextRunAfter(settings, new Date(0)) ? undefined : refusal('never comes');
  } catch (error) {
    return refusal(`cannot be read (${messageOf(error).replace(/^CronPattern: |\.$/g, '')})`);
  }
}
