import type { Server } from '../broker.ts';
import type { Past } from '../past.ts';
import { NOTICED_WITHIN_MS, STALE_MS } from '../past.ts';
import type { TierWorld } from '../world.ts';
import { CORE } from '../names.ts';

const INTERLOCK = 'A stateless member keeps a core of its version';
const VETO = 'No member goes that its engine objects to';

/** An agent asks once a second. */
const OBJECTION_HEARD_MS = 2000;

/** Judged when Baton sets out to drain a core. `going` are all that it has set out to, this one among them. */
export function checkCoresLeft(world: TierWorld, past: Past, name: string, going: string[]): void {
  const isAskedFor = past.mayHalt(CORE) || past.specsOf(CORE, STALE_MS).some(({ replicas }) => replicas < 3);
  if (isAskedFor || !past.servesSteadily(name) || world.consensus.voters.length < 3) return;
  if (!past.lateInService.some((other) => world.isCore(other) && !going.includes(other)))
    world.stage.violate('Baton does not cause the outage', `${name} was the last core to take clients`);
}

export function checkVeto(world: TierWorld, past: Past, { name, shards, sandbox }: Server, isForGood: boolean): void {
  const { stage, lies } = world;
  if (!world.driverOf(name).objectionTo || past.mayHalt(CORE)) return;
  const { ready, clearance } = sandbox.container?.member?.feed.current ?? {};
  // One that is drained serves nobody, and may object all the same.
  const isWell = past.servesSteadily(name) || (ready && clearance?.drain === 'drained');
  if (!world.wasCalmFor(NOTICED_WITHIN_MS) || !isWell) return;
  if (stage.clock.now() - lies.objects > OBJECTION_HEARD_MS) stage.violate(VETO, `${name} went all the same`);
  if (isForGood && shards > 0) stage.violate(VETO, `${name} was removed with ${shards} shards`);
}

/** Judged when Baton sets out to stop a core. A core that a fault has just stopped counts as one that stays. */
export function checkInterlock(world: TierWorld, past: Past, core: Server): void {
  const { stage, broker } = world;
  if (past.mayHalt(CORE) || past.specsOf(CORE, STALE_MS).some(({ replicas }) => replicas < 2)) return;
  const peers = [...broker.servers.values()].filter((other) => other !== core && other.version === core.version);
  const user = peers.find((other) => !other.isCore && (broker.isEndpoint(other) || broker.sessionsOn(other)[0]));
  const stays = ({ name, isCore, sandbox }: Server) =>
    isCore && (!world.podOf(name)?.metadata.deletionTimestamp || past.deletedByOthers.has(sandbox.uid));
  if (!user || peers.some(stays)) return;
  const lately = past.lateInService.filter((name) => world.isCore(name) && name !== core.name);
  if (lately.some((name) => past.versionOf(name) === core.version)) return;
  if (past.servesSteadily(core.name) || world.wasCalmFor(STALE_MS))
    stage.violate(INTERLOCK, `${core.name} was the last on version ${core.version}, which ${user.name} runs`);
}
