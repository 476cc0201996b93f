import { readFileSync } from 'node:fs';

/** Linux counts a process's CPU time in hundredths of a second. */
const TICKS_A_SECOND = 100;

export interface Usage {
  cpuSeconds: number;
  residentMiB: number;
  peakMiB: number;
  /** Without the pages of files, which the kernel can drop and read again. */
  privateMiB: number;
}

export function usageOf(pid: number): Usage {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const [user = 0, system = 0] = stat.slice(stat.lastIndexOf(')')).split(' ').slice(12, 14).map(Number);
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const mib = (field: string): number => Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(status)?.[1]) / 1024;
  return {
    cpuSeconds: (user + system) / TICKS_A_SECOND,
    residentMiB: mib('VmRSS'),
    peakMiB: mib('VmHWM'),
    privateMiB: mib('RssAnon'),
  };
}
