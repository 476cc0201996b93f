import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** Backends outlive a killed postmaster, each in a session of its own. Their working directory gives them away. */
export function processesIn(dataDirectory: string): { pid: number; title: string }[] {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      if (!/^\d+$/.test(pid) || readlinkSync(`/proc/${pid}/cwd`) !== dataDirectory) return [];
      if (readFileSync(`/proc/${pid}/comm`, 'utf8') !== 'postgres\n') return [];
      return [{ pid: Number(pid), title: readFileSync(`/proc/${pid}/cmdline`, 'utf8') }];
    } catch {
      // It ended meanwhile, or is another user's.
      return [];
    }
  });
}

/** Gives how many there were. */
export function killAll(dataDirectory: string): number {
  const processes = processesIn(dataDirectory);
  for (const { pid } of processes) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It ended by itself.
    }
  }
  return processes.length;
}
