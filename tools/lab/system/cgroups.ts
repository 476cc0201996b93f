// Every process of the lab enters one of its cgroups before it runs. Membership, unlike a pid file, survives a
// crash, covers every descendant and never names a stranger that reused a pid.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { state } from '../paths.ts';
import { type CgroupLayout, cgroupLayoutSchema, chooseLayout } from './cgroup-layout.ts';
import { currentMounts } from './mounts.ts';
import { waitFor } from './wait.ts';

/** Names the lab's own group, and so all the others. */
export const wholeLab = '.';

/** Chosen once and recorded before any group exists, because a later caller may sit in another cgroup. */
export function cgroupLayout(): CgroupLayout {
  if (!existsSync(state.cgroups)) return chooseLayout(currentMounts(), readFileSync('/proc/self/cgroup', 'utf8'));
  return cgroupLayoutSchema.parse(JSON.parse(readFileSync(state.cgroups, 'utf8')));
}

export function recordCgroupLayout(): void {
  writeFileSync(`${state.cgroups}.new`, JSON.stringify(cgroupLayout()));
  renameSync(`${state.cgroups}.new`, state.cgroups);
}

export function createGroup(layout: CgroupLayout, group: string): void {
  for (const { controllers, path } of layout.hierarchies) {
    for (const folder of [path, join(path, group)]) {
      mkdirSync(folder, { recursive: true });
      if (layout.version === 2) passControllersDown(dirname(folder));
      if (controllers.includes('cpuset')) inheritCpuset(folder);
    }
  }
}

function passControllersDown(folder: string): void {
  const available = readFileSync(join(folder, 'cgroup.controllers'), 'utf8').trim();
  try {
    writeFileSync(join(folder, 'cgroup.subtree_control'), available.replaceAll(/\S+/g, '+$&'));
  } catch (cause) {
    const remedy = 'In a container, move its processes into a child cgroup first.';
    throw new Error(`Cannot enable the cgroup controllers of ${folder}. ${remedy}`, { cause });
  }
}

/** A new version 1 cpuset has no CPU and no memory, and refuses processes. */
function inheritCpuset(folder: string): void {
  for (const file of ['cpuset.cpus', 'cpuset.mems']) {
    writeFileSync(join(folder, file), readFileSync(join(dirname(folder), file)));
  }
}

/** The group's folders in every hierarchy, children before their parents. */
export function groupFolders(group: string): string[] {
  const walk = (folder: string): string[] => {
    const entries = ifStillThere(() => readdirSync(folder, { withFileTypes: true }));
    if (!entries) return [];
    return [...entries.filter((entry) => entry.isDirectory()).flatMap(({ name }) => walk(join(folder, name))), folder];
  };
  return cgroupLayout().hierarchies.flatMap(({ path }) => walk(join(path, group)));
}

export function processesIn(folders: string[]): number[] {
  const lists = folders.map((folder) => ifStillThere(() => readFileSync(join(folder, 'cgroup.procs'), 'utf8')));
  return [...new Set(lists.join('\n').split('\n').map(Number))].filter((pid) => pid > 0);
}

/** Kills the group's processes and removes it. */
export async function destroyGroup(group: string): Promise<void> {
  await waitFor("the lab's processes to end", 60_000, () => {
    const folders = groupFolders(group);
    const pids = processesIn(folders);
    for (const pid of pids) ifStillThere(() => process.kill(pid, 'SIGKILL'));
    if (pids.length > 0) return `${pids.join(', ')} still run`;
    try {
      for (const folder of folders) ifStillThere(() => rmdirSync(folder));
      return undefined;
    } catch (error) {
      // A process that is exiting leaves the list before it leaves the group.
      if (hasCode(error, ['EBUSY'])) return String(error);
      throw error;
    }
  });
}

/** Processes and their groups may vanish between any two calls. */
export function ifStillThere<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch (error) {
    if (hasCode(error, ['ENOENT', 'ENODEV', 'ESRCH'])) return undefined;
    throw error;
  }
}

function hasCode(error: unknown, codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}
