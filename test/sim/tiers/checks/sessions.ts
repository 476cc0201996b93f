import { traitsOf } from '../../../../src/api/drivers.ts';
import { events } from '../../../../src/kube/kinds.ts';
import type { Server } from '../broker.ts';
import type { Past } from '../past.ts';
import { NOTICED_WITHIN_MS, STALE_MS } from '../past.ts';
import type { TierWorld } from '../world.ts';

const NO_LOSS = 'No session is lost in planned work';
const NOT_TO_LEAVERS = 'No session is sent to a departing member';

const EVENT_WRITTEN_MS = 1000;

/** What becomes of the sessions of a member that Baton takes down. */
export class Sessions {
  readonly #world: TierWorld;
  readonly #past: Past;
  /** Since when each pod has been meant to go, by UID, and until when. */
  readonly #drains = new Map<string, { since: number; until: number }>();

  constructor(world: TierWorld, past: Past) {
    this.#world = world;
    this.#past = past;
  }

  onDepartures(before, after): void {
    const now = this.#world.stage.clock.now();
    const has = (departures, uid) => departures.some(({ podUid }) => podUid === uid);
    for (const { member, podUid } of before.filter((one) => !has(after, one.podUid))) {
      this.#drains.get(podUid).until = now;
      this.#onCalledOff(member);
    }
    for (const { member, podUid, recipients, drainingSince } of after) {
      // A deadline runs from the decision, which a slow API server stores late.
      const mayBeLate = drainingSince && this.#world.wasHinderedWithin(STALE_MS);
      const lateMs = mayBeLate ? this.#world.stage.clock.date().getTime() - Date.parse(drainingSince) : 0;
      if (!has(before, podUid)) this.#drains.set(podUid, { since: now - lateMs, until: Infinity });
      const leaver = recipients.find((name) => after.some((other) => other.member === name));
      // One that is drained and stopping keeps its last order.
      const hasSessions = this.#world.broker.clients.some(({ server }) => server?.sandbox.uid === podUid);
      if (leaver && hasSessions)
        this.#world.stage.violate(NOT_TO_LEAVERS, `${member} is to send its sessions to ${leaver}`);
    }
  }

  #onCalledOff(name: string): void {
    const world = this.#world;
    const { stage } = world;
    const stays = world.driverOf(name)?.leave?.drain && world.podOf(name)?.metadata.deletionTimestamp === undefined;
    // A voter that is on its way in raises the majority.
    const isGrowing = world.consensus.voters.some(
      (voter) => !this.#past.servesSteadily(voter) && !world.driverOf(voter)?.leave,
    );
    // A member can lose its core in planned work, if that was the last of its version.
    // It counts as lost until its agent's next probe, although the core may be back by then.
    const isLost = (other: string) =>
      !world.serves(other) || !world.kubelet.sandboxes.get(other)?.container?.member?.feed.current.ready;
    const hasLostAnother = this.#past.lateInService.some(isLost);
    if (
      stays &&
      !hasLostAnother &&
      !(isGrowing && world.isCore(name)) &&
      world.wasCalmFor(NOTICED_WITHIN_MS) &&
      stage.clock.now() - this.#past.askedAt > 1000
    )
      stage.violate('A drain is called off only for a cause', `that of ${name} was, although nothing had changed`);
  }

  sent(from: Server, to: Server): Server {
    const world = this.#world;
    const isLeaving = world.driverOf(to.name).leave && !this.#past.deletedByOthers.has(to.sandbox.uid);
    if (isLeaving && world.wasCalmFor(NOTICED_WITHIN_MS))
      world.stage.violate(NOT_TO_LEAVERS, `${from.name} sent one to ${to.name}`);
    if (to.isCore !== from.isCore) world.stage.mark('Tiers, sessions go to the other tier');
    return to;
  }

  onTakenDown(server: Server, verb: string): void {
    const world = this.#world;
    const { stage, broker } = world;
    const { name, sandbox } = server;
    const set = world.setOf(name);
    const count = broker.sessionsOn(server).length;
    if (count === 0 || !traitsOf(set.spec).actions.includes('drain')) return;
    if (this.#past.mayHalt(set.metadata.name, STALE_MS)) return;
    const deadlines = this.#past.specsOf(set.metadata.name).map(({ update }) => update?.drainDeadlineSeconds ?? 600);
    const { since = Infinity, until } = this.#drains.get(sandbox.uid) ?? {};
    if (!(Math.min(until, stage.clock.now()) - since >= 1000 * Math.min(...deadlines)))
      return stage.violate(NO_LOSS, `${name} was ${verb} with ${count} sessions, before any deadline`);
    stage.mark(`Tiers, sessions are lost at the deadline${world.driverOf(name).isSilent ? ' of a silent member' : ''}`);
    stage.clock.after(EVENT_WRITTEN_MS, () => {
      const says = ({ reason, message }) => reason === 'DrainTimedOut' && message.startsWith(`${name} `);
      // An Event dies with an operator that has yet to write it.
      if (world.hinderedAt < since && !stage.api.list(events).some(says))
        stage.violate(NO_LOSS, `${name} was ${verb} with ${count} sessions, and no Event says so`);
    });
  }
}
