import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { borrowedFolders } from './cluster/node-files.ts';
import { state, stateDirectory } from './paths.ts';
import { destroyGroup, wholeLab } from './system/cgroups.ts';
import { exclusively, interruptExclusiveWork } from './system/exclusive.ts';
import { exec } from './system/exec.ts';
import { unmountTree } from './system/mounts.ts';
import { waitFor } from './system/wait.ts';

/** Removes the lab in whatever state it is, data included. An `up` under way in this process is stopped first. */
export async function down(): Promise<void> {
  await interruptExclusiveWork();
  if (!existsSync(stateDirectory)) return;
  if (process.getuid?.() !== 0) throw new Error('The lab belongs to root. Run the command again with sudo.');
  await exclusively(removeEverything);
}

export async function removeEverything(): Promise<void> {
  if (!existsSync(stateDirectory)) return;
  rmSync(state.started, { force: true });
  await destroyGroup(wholeLab);
  await unmountTree(stateDirectory);
  await waitFor("the sized volumes' loop devices to be released", 30_000, async () => {
    const devices = await exec(['losetup', '--list', '--noheadings', '--output', 'NAME,BACK-FILE']);
    return devices.split('\n').find((device) => /\/n\d+\/pvc-[\da-f-]+\.img/.test(device));
  });
  for (const folder of borrowedFolders) {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  }
  rmSync(stateDirectory, { recursive: true });
}
