import type { MemberSet } from '../api/member-set.ts';
import { memberSets } from '../api/member-set.ts';
import { keyringName, LABEL } from '../api/names.ts';
import type { Change } from '../api/record.ts';
import type { Clock } from '../base/clock.ts';
import { isSameJson } from '../base/json.ts';
import type { Logger } from '../base/logger.ts';
import type { Random } from '../base/random.ts';
import { randomId } from '../base/random.ts';
import type { Turns } from '../base/turns.ts';
import type { Applier } from '../control/applier.ts';
import type { Caches } from '../control/caches.ts';
import { labelledKey } from '../control/caches.ts';
import type { Wait } from '../control/conditions.ts';
import { faultOf } from '../control/conditions.ts';
import type { Effect } from '../control/effects.ts';
import { create } from '../control/effects.ts';
import type { Infrastructure } from '../control/infrastructure.ts';
import { rootOf, targetKey } from '../control/operations.ts';
import { planRetention } from '../control/retention.ts';
import { Spares } from '../control/spares.ts';
import type { TimerStarts } from '../control/timers.ts';
import { Timers } from '../control/timers.ts';
import { claims, secrets } from '../kube/kinds.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { keyOf } from '../kube/objects.ts';
import type { Outages } from '../kube/outages.ts';
import type { QueueMeter } from '../kube/queue.ts';
import { WorkQueue } from '../kube/queue.ts';
import { backedUpSet } from './backups/target.ts';
import { holdOf, planTurn } from './fleet/hold.ts';
import { rehearsalOf } from './fleet/rehearsal.ts';
import type { RolloutTurns } from './fleet/turns.ts';
import type { Installation } from './installation.ts';
import { isWholeKeyring } from './keyring/contents.ts';
import { planKeyring, rekeyingsOf } from './keyring/plan.ts';
import type { Issuer } from './keyring/renewal.ts';
import { renewed } from './keyring/renewal.ts';
import { newKeyringNews, planKeyringRepair } from './keyring/repair.ts';
import type { Timing } from './leadership/stopwatch.ts';
import { isOver, LEADER_CHANGED, timed } from './leadership/stopwatch.ts';
import type { Dial } from './link.ts';
import { Links } from './links.ts';
import { observe } from './observe.ts';
import { planMembers } from './plan.ts';
import { planLane } from './regimes.ts';
import type { Hearing, Snapshot } from './snapshot.ts';
import { dependentsOf, parentOf } from './tiers/relatives.ts';

export interface MemberSetControllerOptions {
  caches: Caches;
  /** Leadership has connections of its own, so that no other work can queue ahead of a failover. */
  appliers: { leadership: Applier; members: Applier };
  infrastructure: Infrastructure;
  rollouts: RolloutTurns;
  outages: Outages;
  dial: Dial;
  dialling: Turns;
  issuer: Issuer;
  installation: Installation;
  onCutOff: (setKey: string) => void;
  clock: Clock;
  random: Random;
  log: Logger;
  meter?: QueueMeter & { leaderChanged(change: Change, timing: Timing): void };
}

/** What one pass leaves for the next. None of it is progress: a new process starts without it. */
interface Memory {
  leadershipTimers?: TimerStarts;
  membersTimers?: TimerStarts;
  leadership?: Wait;
  timing?: Timing;
  isRecording?: boolean;
  refusals: string[];
  /** Whether a new pod would be admitted, if the last pass asked. */
  isAdmitted?: boolean;
}

type Next = { againInMs?: number } | undefined;

const secretsNamedBy = ({ spec }: MemberSet): (string | undefined)[] => [
  ...[spec.credentials, spec.tls, ...(spec.contents?.roles ?? [])].map((user) => user?.secretName),
  ...[spec.bootstrap?.adopt, spec.bootstrap?.replicate].map((user) => user?.secretName),
  ...[spec.backup, spec.bootstrap?.recovery].map((user) => user?.repository?.s3.secretName),
  ...(spec.configFrom ?? []).map(({ secretRef }) => secretRef.name),
];

export class MemberSetController {
  readonly #options: MemberSetControllerOptions;
  readonly #links: Links;
  readonly #spareKeyrings: Spares;
  readonly #leadership: WorkQueue;
  readonly #members: WorkQueue;
  readonly #memories = new Map<string, Memory>();
  readonly #listeners: ((setKey: string) => void)[] = [];

  constructor(options: MemberSetControllerOptions) {
    const { caches, infrastructure, rollouts, dial, dialling, clock, log, meter } = options;
    this.#options = options;
    this.#spareKeyrings = new Spares(caches.secrets, clock, isWholeKeyring);
    this.#links = new Links({
      caches,
      dial,
      dialling,
      clock,
      onChange: (key) => this.#withRelatives(key).forEach((one) => this.#enqueue(one)),
    });
    const lane = (
      name: string,
      maxBackoffMs: number,
      pass: (snapshot: Snapshot, memory: Memory) => Promise<Next>,
    ): WorkQueue =>
      new WorkQueue({
        name,
        clock,
        log,
        meter,
        concurrency: 16,
        maxBackoffMs,
        reconcile: (key) => this.#reconcile(key, pass),
      });
    this.#leadership = lane('leadership', 500, (snapshot, memory) => this.#lead(snapshot, memory));
    this.#members = lane('members', 10_000, (snapshot, memory) => this.#maintain(snapshot, memory));

    const touch = (key: string | undefined, last?: MemberSet): void => {
      for (const one of key === undefined ? [] : this.#withRelatives(key, last)) {
        this.#links.sync(one);
        this.#enqueue(one);
      }
    };
    caches.memberSets.onChange((before, after) => {
      const set = after ?? before;
      if (set && !after) this.#memories.delete(keyOf(set));
      rollouts.follow(before, after);
      touch(set && keyOf(set), set);
    });
    infrastructure.onChange((node) => {
      for (const set of caches.memberSets.all()) {
        const isOnIt = caches.pods.indexed(keyOf(set)).some(({ spec }) => spec.nodeName === node);
        if (node === undefined || isOnIt || faultOf(set, 'Ready') || faultOf(set, 'UpToDate'))
          this.#enqueue(keyOf(set));
      }
    });
    for (const cache of [caches.pods, caches.claims, caches.services, caches.secrets, caches.budgets]) {
      cache.onChange((before: KubeObject | undefined, after: KubeObject | undefined) => {
        const [was, is] = [before, after].map((object) => object && labelledKey(object, LABEL.memberSet));
        for (const key of new Set([was, is])) touch(key);
      });
    }
    caches.operations.onChange((before, after) => {
      if (before?.status?.phase === after?.status?.phase) return;
      const { metadata, status } = after ?? before ?? {};
      for (const set of status?.work?.sets ?? []) this.#enqueue(`${metadata?.namespace}/${set}`);
    });
    caches.backups.onChange((before, after) => {
      const backup = after ?? before;
      const set = backup && before?.status?.phase !== after?.status?.phase && backedUpSet(targetKey(backup), caches);
      if (set) this.#enqueue(keyOf(set));
    });
    caches.watchedSecrets.onChange((before, after) => {
      const { name, namespace } = (after ?? before)?.metadata ?? {};
      for (const set of caches.memberSets.all())
        if (set.metadata.namespace === namespace && secretsNamedBy(set).includes(name)) this.#enqueue(keyOf(set));
    });
  }

  /** The set with what its agents say now. */
  observe(set: MemberSet): Snapshot {
    const { caches, infrastructure, rollouts, outages, clock } = this.#options;
    const hear = (pod: Pod): Hearing => this.#links.hear(labelledKey(pod, LABEL.memberSet) ?? '', pod);
    const snapshot = observe(set, caches, hear, clock.date(), infrastructure);
    snapshot.hold = holdOf(snapshot, rollouts);
    snapshot.proxyLagMs = outages.lagMs;
    return snapshot;
  }

  /** Told whenever observing a set may give something new. */
  onChange(listener: (setKey: string) => void): void {
    this.#listeners.push(listener);
  }

  resume(): void {
    this.#memories.clear();
    for (const set of this.#options.caches.memberSets.all()) this.#enqueue(keyOf(set));
    this.#leadership.resume();
    this.#members.resume();
  }

  pause(): void {
    this.#leadership.pause();
    this.#members.pause();
  }

  close(): void {
    this.pause();
    this.#links.close();
  }

  #withRelatives(key: string, set = this.#options.caches.memberSets.get(key)): string[] {
    const { caches } = this.#options;
    const relatives = set ? [parentOf(set, caches) ?? [], dependentsOf(set, caches)].flat() : [];
    return [key, ...relatives.map(keyOf)];
  }

  #enqueue(key: string): void {
    this.#leadership.add(key);
    this.#members.add(key);
    for (const listener of this.#listeners) listener(key);
  }

  async #reconcile(key: string, pass: (snapshot: Snapshot, memory: Memory) => Promise<Next>): Promise<Next> {
    const set = this.#options.caches.memberSets.get(key);
    if (!set) return undefined;
    const memory = this.#memories.get(key) ?? { refusals: [] };
    this.#memories.set(key, memory);
    return pass(this.observe(set), memory);
  }

  async #lead(snapshot: Snapshot, memory: Memory): Promise<Next> {
    const { appliers, onCutOff, clock, random, log, meter } = this.#options;
    const { set, record, roster } = snapshot;
    if (set.metadata.deletionTimestamp) return undefined;
    const key = keyOf(set);
    const timers = new Timers(memory.leadershipTimers, clock.now());
    const plan = planLane(snapshot, timers, (record ?? roster)?.datasetId ?? randomId(random));
    memory.leadershipTimers = timers.starts;
    if (!isSameJson(memory.leadership, plan.wait)) this.#members.add(key);
    memory.leadership = plan.wait;

    for (const { pod, message } of plan.messages) this.#links.send(key, pod, message);
    memory.timing = timed(memory.timing, snapshot);
    if (record && memory.timing && isOver(memory.timing)) {
      log.info({ memberSet: key, ...memory.timing }, LEADER_CHANGED);
      meter?.leaderChanged(record.change, memory.timing);
    }
    if (plan.isCutOff) onCutOff(key);
    if (plan.effects.length > 0) {
      memory.isRecording = plan.effects.some(({ verb }) => verb === 'writeStatus');
      const { error } = await appliers.leadership.apply(rootOf(set), plan.effects);
      memory.isRecording = false;
      this.#members.add(key);
      if (error) throw error;
    }
    return { againInMs: timers.nextInMs };
  }

  /** Takes the hold off the snapshot once the set has its turn. Gives what has to succeed before that, if anything. */
  #takeTurn(snapshot: Snapshot, timers: Timers, { isAdmitted }: Memory): Effect | undefined {
    const { rollouts, installation } = this.#options;
    const { set } = snapshot;
    const step = planTurn(snapshot, rollouts, timers);
    if (step === 'end') rollouts.end(set);
    const isNext = step === 'ask' && rollouts.isNext(set, () => this.#members.add(keyOf(set)));
    const rehearsal = isNext && !isAdmitted ? rehearsalOf(snapshot, installation) : undefined;
    if (isNext && !rehearsal) rollouts.take(set);
    snapshot.hold = holdOf(snapshot, rollouts);
    return rehearsal;
  }

  async #keepKeyring(snapshot: Snapshot, timers: Timers): Promise<{ effect?: Effect; obstacle?: string }> {
    const { issuer } = this.#options;
    const { set, keyring } = snapshot;
    const { name, namespace } = set.metadata;
    const repair = planKeyringRepair(snapshot, this.#spareKeyrings.get(namespace, keyringName(name)));
    if (repair) return { effect: repair };
    const { renewal, obstacle } = planKeyring(snapshot, issuer.clusterDomain, timers);
    if (!renewal) return { obstacle };
    const next = await renewed(set, keyring, renewal, issuer, snapshot.date);
    if (!keyring) return { effect: { ...create(secrets, next), events: newKeyringNews(snapshot) }, obstacle };
    const patch = { metadata: { annotations: next.metadata.annotations }, data: next.data };
    return { effect: { verb: 'patch', kind: secrets, object: keyring, patch }, obstacle };
  }

  async #maintain(snapshot: Snapshot, memory: Memory): Promise<Next> {
    const { appliers, rollouts, installation, clock } = this.#options;
    const { set, keyring } = snapshot;
    const timers = new Timers(memory.membersTimers, clock.now());
    // The pods and Services of a deleted set go by garbage collection.
    const ownsKeyring = set.spec.dependsOn === undefined;
    const effects = planRetention(memberSets, set, () => [
      [claims, snapshot.members.flatMap((member) => member.claims)],
      [secrets, keyring && ownsKeyring ? [keyring] : []],
    ]);
    const rehearsal = set.metadata.deletionTimestamp ? undefined : this.#takeTurn(snapshot, timers, memory);
    if (set.metadata.deletionTimestamp) rollouts.end(set);
    else {
      const { effect, obstacle } = ownsKeyring ? await this.#keepKeyring(snapshot, timers) : {};
      const refusals = memory.refusals.concat(obstacle ?? []);
      const context = { installation, leadership: memory.leadership, refusals, hasTurn: rollouts.has(set) };
      effects.push(...planMembers(snapshot, timers, context), ...[effect ?? [], rehearsal ?? []].flat());
      for (const { pod, message } of rekeyingsOf(snapshot)) this.#links.send(keyOf(set), pod, message);
    }
    memory.membersTimers = timers.starts;

    // A status would be out of date at once, and beside a record could take the compare-and-swap from it.
    const isFleeting = memory.isRecording === true || (rehearsal !== undefined && memory.isAdmitted === undefined);
    const due = effects.filter(({ verb }) => verb !== 'writeStatus' || !isFleeting);
    const { refusals, done, error } = await appliers.members.apply(rootOf(set), due);
    memory.isAdmitted = rehearsal && done.includes(rehearsal);
    if (memory.isAdmitted === false) rollouts.end(set);
    if (memory.isAdmitted || !isSameJson(memory.refusals, refusals)) this.#members.add(keyOf(set));
    memory.refusals = refusals;
    if (error) throw error;
    return { againInMs: timers.nextInMs };
  }
}
