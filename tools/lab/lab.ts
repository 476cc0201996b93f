// The lab as the demo, tests and benchmarks use it. docs/lab.md describes it.
import { accessAs, type ApiAccess } from './cluster/credentials.ts';
import { assertUp } from './guards.ts';
import { state } from './paths.ts';

export { accessTo, type Site, stopSite } from './ceph/site.ts';
export {
  CEPH_IMAGE,
  cephDown,
  cephImageClaiming,
  cephUp,
  namespaceOf,
  onSite,
  RETAGGED_CEPH_IMAGE,
} from './ceph/sites.ts';
export { applyManifest } from './cluster/api.ts';
export { podProcesses } from './cluster/pod-processes.ts';
export { type Command, inLab, onNode } from './commands.ts';
export { uiStop, uiUp } from './dashboard.ts';
export { down } from './down.ts';
export { addNode, cut, heal, powerOff, powerOn, removeNode, setPacketLoss, startApi, stopApi } from './faults.ts';
export { isUp } from './guards.ts';
export { engineRecipes } from './images/build.ts';
export { loadArchive } from './images/load.ts';
export { whyLabCannotRun } from './preflight.ts';
export { printProgress } from './progress.ts';
export { keysOf, S3, s3Secret, s3Stop, s3Up } from './s3.ts';
export { up, upWithApiAlone } from './up.ts';

/** An admin's access to the API server, from this machine's own network. */
export function apiAccess(): ApiAccess {
  assertUp();
  return accessAs('admin');
}

/** The API server's log of writes: one JSON audit event a line, at the Metadata level. */
export function auditLogPath(): string {
  return state.auditLog;
}
