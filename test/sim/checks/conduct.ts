import { backups } from '../../../src/api/backup.ts';
import { clusters } from '../../../src/api/cluster.ts';
import { memberSets } from '../../../src/api/member-set.ts';
import { claimName, LABEL, MANAGER } from '../../../src/api/names.ts';
import { operations } from '../../../src/api/operation.ts';
import { claims, disruptionBudgets, pods, secrets } from '../../../src/kube/kinds.ts';
import type { Pod } from '../../../src/kube/objects.ts';
import type { ApiRequest } from '../../../src/kube/transport.ts';
import { isPodReady } from '../../../src/members/facts.ts';
import { revisionOf } from '../../../src/members/revision.ts';
import type { Write } from '../api/storage.ts';
import type { World } from '../world/world.ts';
import { SET } from '../world/world.ts';

const NO_OUTAGE = 'Baton does not cause the outage';
const HANDOVER_FIRST = 'A healthy leader goes only after the handover';
const NO_DELETION = 'Data is deleted only when asked';
const ANY_STEP_LAST = 'Any step can be the last';

/** What an operator hears can be this old, by its timeouts and the agents'. */
const NOTICED_WITHIN_MS = 12_000;

/** Promises 3, 4, 5 and 7, judged at each of the operator's writes. */
export class Conduct {
  writes = 0;
  lastWrite = '';
  readonly #world: World;
  readonly #evicted = new Set<string>();
  /** Pods that were marked for replacement while they were followers. */
  readonly #markedAsFollowers = new Set<string>();
  readonly #restarts = new Map<string, number>();
  readonly #lastServedAt = new Map<string, number>();
  readonly #lastLedAt = new Map<string, number>();
  #specs = 0;

  constructor(world: World) {
    this.#world = world;
    world.stage.api.onWrite((write) => this.#onWrite(write));
    for (const operator of world.operators) operator.onRequest = (request) => this.#onRequest(request);
  }

  /** To be called every second. */
  sample(): void {
    for (const { engine } of this.#world.containers) {
      if (engine.mode === 'leader' || engine.inbound) this.#lastServedAt.set(engine.name, engine.stage.clock.now());
      if (engine.mode === 'leader') this.#lastLedAt.set(engine.name, engine.stage.clock.now());
    }
  }

  #onRequest(request: ApiRequest): void {
    if (request.verb === 'delete' && request.kind === claims) return this.#checkSource(request.name);
    if (request.verb !== 'evict') return;
    const { stage, record, set } = this.#world;
    this.#evicted.add(request.uid);
    this.sample();
    const isRecent = (name) => stage.clock.now() - (this.#lastServedAt.get(name) ?? -Infinity) < NOTICED_WITHIN_MS;
    if (
      !set?.status?.replacing?.some(({ podUid }) => podUid === request.uid) ||
      !record.members.includes(request.name) ||
      !isRecent(request.name)
    )
      return;
    const rest = record.members.filter((name) => name !== request.name && isRecent(name));
    if (rest.length < Math.floor(record.members.length / 2) + (record.members.length > 2 ? 1 : 0)) {
      stage.violate(NO_OUTAGE, `${request.name} was evicted while only ${rest.join() || 'nobody'} served`);
    }
  }

  #checkSource(claim: string): void {
    const { stage } = this.#world;
    if (!stage.api.get(claims, { ...SET, name: claim })?.spec.volumeName) return;
    this.sample();
    const isSource = ([name, at]) => claimName(name) !== claim && stage.clock.now() - at < NOTICED_WITHIN_MS;
    if (![...this.#lastLedAt].some(isSource))
      stage.violate(NO_DELETION, `${claim} was deleted while no other member led`);
  }

  #onWrite({ kind, before, after, actor }: Write): void {
    const { stage } = this.#world;
    if (kind === memberSets && after) this.#onSet(before, after);
    if (!actor?.startsWith('operator') || kind.plural === 'leases') return;
    this.writes++;
    this.lastWrite = `${kind.kind} ${(before ?? after).metadata.name}`;
    const { name, labels } = (before ?? after).metadata;
    if (
      before &&
      kind !== clusters &&
      kind !== operations &&
      !(kind === backups && (after || labels?.[LABEL.scheduled])) &&
      labels?.[LABEL.managedBy] !== MANAGER &&
      !labels?.[LABEL.memberSet]
    )
      stage.violate(NO_DELETION, `${name} is not Baton's`);
    const isRemoval = before && !before.metadata.deletionTimestamp && (!after || after.metadata.deletionTimestamp);
    if (isRemoval && kind === claims) stage.note(actor, `deletes ${name}`);
    if (
      isRemoval &&
      kind === claims &&
      (this.#world.operations.isRebuilding(before) || this.#world.hasLostForGood(labels[LABEL.member]))
    )
      this.#world.durability.onRebuild(labels[LABEL.member]);
    else if (isRemoval && ((kind === claims && before.spec.volumeName) || kind === secrets))
      stage.violate(NO_DELETION, `${name} was deleted`);
    if (isRemoval && kind === pods) this.#onPodRemoved(before as Pod, actor);
  }

  #onSet(before, after): void {
    const { replacing, record } = after.status ?? {};
    for (const { member, podUid } of replacing ?? [])
      if (member !== record?.leader) this.#markedAsFollowers.add(podUid);
    const isNew =
      !before ||
      revisionOf(before.spec) !== revisionOf(after.spec) ||
      ['replicas', 'retire', 'stopped'].some((field) => String(before.spec[field]) !== String(after.spec[field]));
    if (isNew) this.#specs++;
  }

  #onPodRemoved(pod: Pod, actor: string): void {
    const { stage, record } = this.#world;
    const { name, uid } = pod.metadata;
    stage.note(actor, `${this.#evicted.has(uid) ? 'evicts' : 'deletes'} ${name}`);
    if (this.#world.kubelet.nodes.lostForMs(pod.spec.nodeName) > 0) return;
    const owed = this.#world.restartsOwed.filter((member) => member === name).length;
    // A pod that serves nobody may go twice: once to try a revision out, and once more if another member tried it first.
    this.#restarts.set(name, (this.#restarts.get(name) ?? 0) + (isPodReady(pod) ? 1 : 0.5));
    if (this.#restarts.get(name) > owed + this.#specs + this.#world.operations.restartsOf(name))
      stage.violate(ANY_STEP_LAST, `${name} restarted more often than was asked for`);
    if (!isPodReady(pod) || !record || (this.#world.mayHalt && !this.#evicted.has(uid))) return;

    const budget = stage.api.get(disruptionBudgets, SET)?.spec;
    const size = Math.min(record.members.length, budget?.selector.matchExpressions[0].values.length ?? Infinity);
    if (!this.#evicted.has(uid) && size > 2 && !this.#wasSmall)
      stage.violate(NO_OUTAGE, `${name} was deleted, not evicted`);
    // A failover can make a leader of a follower whose eviction is already on its way.
    const isLeader = name === record.leader && this.#world.engineOf(name)?.mode === 'leader';
    if (isLeader && !this.#markedAsFollowers.has(uid) && record.members.length > 1 && !this.#wasSmall) {
      stage.violate(HANDOVER_FIRST, `${name} was removed while it led`);
    }
  }

  /** A request that was right for a set of one or two may land just after the set has grown. */
  get #wasSmall(): boolean {
    return (this.#world.set?.status?.members?.filter(({ revision }) => revision).length ?? 0) <= 2;
  }
}
