import type { Operation, VerbFields, VerbName } from '../../api/operation.ts';
import { verbOf } from '../../api/operation.ts';
import { isForcedPromotion } from '../../mirrors/jobs.ts';
import type { Verb } from '../verb.ts';
import { expandVolume } from './expand-volume.ts';
import { failover } from './failover.ts';
import { demote, promote, resync } from './images.ts';
import { start, stop } from './power.ts';
import { rebalance } from './rebalance.ts';
import { rebuild } from './rebuild.ts';
import { reconfigure } from './reconfigure.ts';
import { resize } from './resize.ts';
import { restart } from './restart.ts';
import { rotateCredentials } from './rotate-credentials.ts';
import { scale } from './scale.ts';
import { switchover } from './switchover.ts';
import { upgrade } from './upgrade.ts';

const HANDLERS: { [Name in VerbName]: Verb<VerbFields[Name]> } = {
  restart,
  switchover,
  failover,
  rebuild,
  scale,
  resize,
  expandVolume,
  upgrade,
  reconfigure,
  stop,
  start,
  rotateCredentials,
  rebalance,
  promote,
  demote,
  resync,
};

export interface Handler {
  name: VerbName;
  verb: Verb<unknown>;
  fields: unknown;
}

export const jumpsQueue = (operation: Operation): boolean =>
  handlerOf(operation)?.verb.jumpsQueue ?? isForcedPromotion(operation);

/** Undefined for a verb that only a newer Baton knows. */
export function handlerOf(operation: Operation): Handler | undefined {
  const name = verbOf(operation);
  return name && { name, verb: HANDLERS[name], fields: operation.spec[name] };
}
