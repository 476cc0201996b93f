import { readFileSync } from 'node:fs';
import { groupFolders, ifStillThere, processesIn, wholeLab } from '../system/cgroups.ts';

export interface PodProcess {
  /** As this machine numbers it, so `process.kill` reaches it. */
  pid: number;
  /** The command line, with spaces between the arguments. */
  command: string;
}

/** The processes of a pod's containers, without the sandbox's own. */
export function podProcesses(podUid: string): PodProcess[] {
  const folders = groupFolders(wholeLab).filter((folder) => folder.includes(`/pod${podUid}/`));
  return processesIn(folders).flatMap((pid) => {
    const command = ifStillThere(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'))
      ?.replaceAll('\0', ' ')
      .trim();
    return command && !command.startsWith('/pause') ? [{ pid, command }] : [];
  });
}
