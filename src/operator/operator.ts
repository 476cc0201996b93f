import type { Clock, Random } from '../base/clock.ts';
import type { Logger } from '../base/logger.ts';
import { Turns } from '../base/turns.ts';
import { ClusterController } from '../clusters/controller.ts';
import { Applier } from '../control/applier.ts';
import { Caches } from '../control/caches.ts';
import { Client } from '../kube/client.ts';
import { EventRecorder } from '../kube/events.ts';
import { LeaseElector } from '../kube/lease.ts';
import type { Transport } from '../kube/transport.ts';
import { MemberSetController } from '../members/controller.ts';
import type { IssueKeyring } from '../members/keyring.ts';
import type { Dial } from '../members/link.ts';
import { MirrorController } from '../mirrors/controller.ts';
import { OperationController } from '../operations/controller.ts';

export const LEASE_NAME = 'baton-operator';
/** The Lease only saves work, so it can be short: safety comes from the record. */
const LEASE_MS = 3000;
const CALL_MS = { general: 15_000, leadership: 10_000 };
/** An API server that is busy slows every call alike. So routine writes are few at a time, and give way to failovers. */
const WRITES = { atOnce: 4, turnMs: 500 };
/** When the members really are down, no operator can hear them, and passing the Lease to and fro helps nobody. */
const STEP_ASIDE_EVERY_MS = 20_000;

/** All that the operator has from outside. The simulator gives it models instead. */
export interface Surroundings {
  /** Each call gives connections of their own. */
  connect: () => Transport;
  dial: Dial;
  issueKeyring: IssueKeyring;
  newPassword: () => string;
  clock: Clock;
  random: Random;
  log: Logger;
  identity: string;
  namespace: string;
  agentImage: string;
  onSynced: () => void;
}

/** Runs until the signal aborts. Without the Lease it stands by, with its caches and its links to the agents warm. */
export async function runOperator(surroundings: Surroundings, signal: AbortSignal): Promise<void> {
  const { connect, clock, random, log, identity, namespace } = surroundings;
  const connected = (timeoutMs: number): Client => new Client({ transport: connect(), clock, timeoutMs });
  const client = connected(CALL_MS.general);
  const caches = new Caches({ client, clock, random, log });
  const recorder = new EventRecorder({ client, clock, log, component: 'baton' });
  const writes = new Turns(clock, WRITES);
  const applier = new Applier(client, caches, recorder, (write) => writes.run(write, 'usual'));

  let steppedAsideAt = -Infinity;
  const onCutOff = (memberSet: string): void => {
    if (clock.now() - steppedAsideAt < STEP_ASIDE_EVERY_MS) return;
    steppedAsideAt = clock.now();
    log.warn({ memberSet }, 'too few members answer, so a standby may have the Lease');
    elector.stepAside();
  };
  const leadership = new Applier(connected(CALL_MS.leadership), caches, recorder, (write) => writes.run(write, 'now'));
  const appliers = { members: applier, leadership };
  const memberSets = new MemberSetController({ ...surroundings, caches, appliers, onCutOff });
  const controllers = [
    memberSets,
    new ClusterController({ ...surroundings, caches, applier }),
    new MirrorController({ ...surroundings, caches, applier, client, memberSets }),
    new OperationController({ ...surroundings, caches, applier, client, memberSets }),
  ];
  const elector = new LeaseElector({
    client: connected(LEASE_MS),
    clock,
    random,
    log,
    namespace,
    name: LEASE_NAME,
    identity,
    durationMs: LEASE_MS,
    onChange: (isHolder) => {
      for (const controller of controllers) controller[isHolder ? 'resume' : 'pause']();
    },
  });

  log.info({ identity }, 'waiting for the first list of every resource');
  await Promise.race([caches.synced, caches.run(signal)]);
  if (!signal.aborted) {
    surroundings.onSynced();
    await elector.run(signal);
  }
  memberSets.close();
}
