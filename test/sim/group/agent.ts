import type { PeerDriver } from '../../../src/agent/peer/driver.ts';
import { PeerMember } from '../../../src/agent/peer/member.ts';
import { checkVolume } from '../../../src/agent/peer/volume-check.ts';
import { Volume } from '../../../src/agent/volume.ts';
import type { Sandbox } from '../world/kubelet.ts';
import type { Process } from '../world/process.ts';
import type { Stage } from '../world/stage.ts';

/** The real agent of a member that Baton does not elect, on a model's driver. */
export function startPeer<Driver extends PeerDriver>(stage: Stage, sandbox: Sandbox, process: Process, driver: Driver) {
  const { name, uid: podUid, disk, actionImages } = sandbox;
  const { random } = stage;
  const started = Volume.load(disk.storeFor(process), random).then(async (volume) => {
    await checkVolume(volume, driver, random);
    return new PeerMember({
      name,
      podUid,
      driver,
      volume,
      actionImages,
      clock: process,
      random,
      log: stage.logger(name),
    });
  });
  return { engine: undefined, driver, started };
}
