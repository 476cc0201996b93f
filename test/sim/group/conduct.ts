import { traitsOf } from '../../../src/api/drivers.ts';
import { memberSets } from '../../../src/api/member-set.ts';
import { claimName, LABEL } from '../../../src/api/names.ts';
import { operations } from '../../../src/api/operation.ts';
import { claims, pods } from '../../../src/kube/kinds.ts';
import type { ApiRequest } from '../../../src/kube/transport.ts';
import type { GroupWorld } from './world.ts';

const NO_OUTAGE = 'Baton does not cause the outage';
const HANDOVER_FIRST = 'A healthy leader goes only after the handover';
const NO_DELETION = 'Data is deleted only when asked';

/** What an operator hears can be this old, by its timeouts and the agents'. */
const NOTICED_WITHIN_MS = 12_000;
/** Longer than an election and a handover together. */
const OUTAGE_MS = 3000;

const WAITS = ['NoLeader', 'NoCandidate', 'HandoverFailed', 'ActionFailed', 'Paused', 'Stopping'];
const ACTIONS = ['switchover', 'memberJoin', 'promote', 'memberLeave'];

export const GROUP_BRANCHES = [
  ...ACTIONS.map((action) => `action: ${action}`),
  ...WAITS.map((reason) => `waits: ${reason}`),
  'leader goes last',
  'wave of several',
  'member rejoins empty',
  'roster is adopted',
  'lost disk is replaced',
].map((branch) => `Self-electing, ${branch}`);

/** Promises 3 to 6, judged at each of the operator's requests and the agents' actions. */
export class GroupConduct {
  writes = 0;
  /** The pods that the operator has removed, and the actions that it has had run, in order. */
  readonly removed: string[] = [];
  readonly actions: string[] = [];
  readonly #world: GroupWorld;
  readonly #servedAt = new Map<string, number>();
  /** Until when the spec, or a fault, excuses an outage. */
  #excusedUntil = Infinity;
  #haltsUntil = 0;
  #smallUntil = 0;

  constructor(world: GroupWorld) {
    this.#world = world;
    world.stage.api.onWrite((write) => this.#onWrite(write));
    for (const operator of world.operators) operator.onRequest = (request) => this.#onRequest(request);
    this.#sample();
  }

  onAction(action: string, runner: string, target: string): void {
    const { stage, consensus, wanted } = this.#world;
    this.actions.push(`${action} ${target} on ${runner}`);
    this.#mark(`action: ${action}`);
    if (action !== 'memberLeave' || !consensus.voters.includes(target)) return;
    if (runner === target) stage.violate(NO_OUTAGE, `${target} was asked to remove itself`);
    if (consensus.serves(consensus.nodes.get(target)))
      this.#checkRest(target, 'removed', ((consensus.voters.length - 1) >> 1) + 1);
    else if (wanted.includes(target)) this.#mark('lost disk is replaced');
    this.#checkLeader(target, 'removed');
  }

  #mark(branch: string): void {
    this.#world.stage.mark(`Self-electing, ${branch}`);
  }

  /** Where nothing but the spec and the control plane has misbehaved, a set of three or more never stops. */
  #sample(): void {
    const { stage, consensus, spec, hasSuffered, isConverged } = this.#world;
    const now = stage.clock.now();
    stage.clock.after(500, () => this.#sample());
    for (const node of consensus.nodes.values()) if (consensus.serves(node)) this.#servedAt.set(node.name, now);
    // A stale cache can show the operator such a spec well after it was taken back.
    if (spec.stopped || spec.update?.strategy === 'Parallel') this.#haltsUntil = now + 45_000;
    if (spec.replicas <= 2 || spec.paused) this.#smallUntil = now + 45_000;
    if (now < this.#haltsUntil || hasSuffered || consensus.voters.length < 3) this.#excusedUntil = Infinity;
    else if (isConverged) this.#excusedUntil = Math.min(this.#excusedUntil, now);
    if (now - Math.max(consensus.committedAt, this.#excusedUntil) > OUTAGE_MS)
      stage.violate(NO_OUTAGE, 'the group lost its majority, with no fault of a member');
  }

  #isRecent(name: string): boolean {
    const { stage, consensus, spec } = this.#world;
    // With no probe, a process that runs is all that Baton can know of.
    if (traitsOf(spec).roles.length === 0 && consensus.nodes.has(name)) return true;
    const servedAt = this.#servedAt.get(name) ?? -Infinity;
    return consensus.serves(consensus.nodes.get(name)) || stage.clock.now() - servedAt < NOTICED_WITHIN_MS;
  }

  #checkRest(name: string, verb: string, needed: number): void {
    const rest = this.#world.consensus.voters.filter((voter) => voter !== name && this.#isRecent(voter));
    if (rest.length < needed)
      this.#world.stage.violate(NO_OUTAGE, `${name} was ${verb} while only ${rest.join() || 'nobody'} served`);
  }

  #checkLeader(name: string, verb: string): void {
    const { stage, consensus, spec } = this.#world;
    const { leader, leadsSince, voters } = consensus;
    if (leader?.name !== name || !consensus.hasQuorum(leader) || voters.length === 1) return;
    if (!traitsOf(spec).actions.includes('switchover')) this.#mark('leader goes last');
    else if (stage.clock.now() - leadsSince > NOTICED_WITHIN_MS && this.#world.podOf(name) && this.#hasServed(name))
      stage.violate(HANDOVER_FIRST, `${name} was ${verb} while it led`);
  }

  /** An engine whose probe has never worked is not known to be healthy. */
  #hasServed(name: string): boolean {
    return this.#world.kubelet.sandboxes.get(name)?.container?.member?.feed.current.hasServed;
  }

  #checkSource(name: string): void {
    const { stage, consensus, kubelet } = this.#world;
    const claim = stage.api.get(claims, { name, namespace: kubelet.namespace });
    if (!claim || !this.#world.operations.isRebuilding(claim)) return;
    if (!consensus.voters.some((voter) => claimName(voter) !== name && this.#isRecent(voter)))
      stage.violate(NO_DELETION, `${name} was deleted while no other member served`);
  }

  #onRequest({ verb, kind, name }: ApiRequest): void {
    const { stage, consensus, spec } = this.#world;
    if (kind === claims && verb === 'delete') return this.#checkSource(name);
    if (kind !== pods || (verb !== 'evict' && verb !== 'delete') || stage.clock.now() < this.#haltsUntil) return;
    if (spec.stopped || spec.update?.strategy === 'Parallel' || !this.#hasServed(name)) return;
    // The engine of a pod that was deleted by force may outlive its successor's creation.
    if (this.#world.kubelet.sandboxes.get(name).uid !== this.#world.podOf(name)?.metadata.uid) return;
    if (!consensus.voters.includes(name) || !consensus.serves(consensus.nodes.get(name))) return;
    const isAskedFor = spec.replicas <= 2 || stage.clock.now() < this.#smallUntil;
    if (consensus.voters.length > 2 || !isAskedFor) this.#checkRest(name, 'taken down', consensus.majority);
    this.#checkLeader(name, 'taken down');
  }

  #onWrite({ kind, before, after, actor }): void {
    const { stage, consensus, kubelet, spec } = this.#world;
    if (!actor?.startsWith('operator') || kind.plural === 'leases') return;
    this.writes++;
    if (kind === memberSets) return this.#onStatus(before.status ?? {}, after?.status ?? {});
    if (kind === operations) return;
    if (!before || before.metadata.deletionTimestamp || (after && !after.metadata.deletionTimestamp)) return;
    const name = before.metadata.labels[LABEL.member];
    stage.note(actor, `removes ${kind.kind} ${before.metadata.name}`);
    if (kind === pods) this.removed.push(name);
    if (kind !== claims || spec.retention?.whenDeleted === 'Delete') return;
    if (this.#world.operations.isRebuilding(before) || this.#world.hasLostForGood(name)) return;
    const data = consensus.data.get(kubelet.disks.get(name));
    if (data && consensus.members.get(name)?.id === data.id && traitsOf(spec).actions.includes('memberLeave'))
      stage.violate(NO_DELETION, `the claim of ${name} was deleted while it was a member`);
    if (spec.retention?.whenScaled !== 'Delete') this.#mark('member rejoins empty');
  }

  #onStatus(before, after): void {
    const { stage } = this.#world;
    for (const [index, { type, status, reason, message }] of (after.conditions ?? []).entries()) {
      const earlier = before.conditions?.[index];
      if (!message || message.includes('undefined')) stage.violate('Every wait has a reason in status', `"${message}"`);
      if (reason !== earlier?.reason && type !== 'Ready' && WAITS.includes(reason)) this.#mark(`waits: ${reason}`);
      if (message !== earlier?.message && type !== 'Degraded')
        stage.note('status', `${type}=${status} ${reason}: ${message}`);
    }
    if (after.replacing?.length > 1 && !before.replacing) this.#mark('wave of several');
    if (after.roster?.serial > 1 && !before.roster) this.#mark('roster is adopted');
    if (!after.roster || after.roster.serial === before.roster?.serial || !stage.timeline) return;
    const { serial, seats, leader, task } = after.roster;
    const seated = Object.entries(seats).map(
      ([name, seat]) => `${name}${seat.isJoining ? '+' : ''}${seat.isVoter ? '' : '-'}`,
    );
    const doing = task ? `, ${task.action} ${task.target}${task.failure ? ' failed' : ''}` : '';
    stage.note('roster', `${serial}: ${seated.join(' ')}, led by ${leader}${doing}`);
  }
}
