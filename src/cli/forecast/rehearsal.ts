/**
 * Runs the operator's own planners on a copy of the objects, pass after pass, until they have nothing left to do.
 * No rule of theirs is repeated here: this file and its stand-ins only carry out what they plan.
 */
import type { MemberSet } from '../../api/member-set.ts';
import { keyringName, LABEL } from '../../api/names.ts';
import { hasEnded } from '../../api/operation.ts';
import { observeCluster } from '../../clusters/observe.ts';
import { planCluster } from '../../clusters/plan.ts';
import { labelledKey } from '../../control/caches.ts';
import type { Wait } from '../../control/conditions.ts';
import type { Effect } from '../../control/effects.ts';
import { encodeFields } from '../../control/secrets.ts';
import type { TimerStarts } from '../../control/timers.ts';
import { Timers } from '../../control/timers.ts';
import type { Pod } from '../../kube/objects.ts';
import { keyOf } from '../../kube/objects.ts';
import { holdOf, planTurn } from '../../members/fleet/hold.ts';
import { RolloutTurns } from '../../members/fleet/turns.ts';
import { observe } from '../../members/observe.ts';
import { planMembers } from '../../members/plan.ts';
import { policyOf } from '../../members/policy.ts';
import { planLane } from '../../members/regimes.ts';
import type { Hearing, Snapshot } from '../../members/snapshot.ts';
import { planOperation } from '../../operations/plan.ts';
import { queueOf } from '../../operations/queue.ts';
import { observeTarget } from '../../operations/target.ts';
import type { Ending, Step } from './journal.ts';
import { Journal } from './journal.ts';
import { Kubelet } from './kubelet.ts';
import { Troupe } from './troupe.ts';
import type { World } from './world.ts';

const PASS_MS = 250;
/** Longer than any planner waits before it goes on, `minReadySeconds` aside. */
const PATIENCE_MS = 700_000;
/** Several times what restarting the largest Cluster takes. */
const MAX_PASSES = 5000;

const STAND_IN = 'forecast';

interface Cast {
  troupe: Troupe;
  journal: Journal;
  leadership?: Wait;
}

export class Rehearsal {
  readonly steps: Step[] = [];
  readonly #world: World;
  readonly #kubelet: Kubelet;
  readonly #casts = new Map<string, Cast>();
  readonly #timers = new Map<string, TimerStarts>();
  /** Unset where every window is taken to be open. */
  readonly #turns: RolloutTurns | undefined;
  #date: Date;

  /** `hear` gives what the agents say now. */
  constructor(world: World, hear: (pod: Pod) => Hearing, date: Date, heedsWindows: boolean) {
    this.#world = world;
    this.#turns = heedsWindows ? new RolloutTurns(Infinity) : undefined;
    this.#date = date;
    this.#kubelet = new Kubelet(world);
    for (const set of world.sources.memberSets.all()) {
      this.#turns?.follow(undefined, set);
      this.#cast(observe(set, world.sources, hear, date));
    }
  }

  /** False if it gave up before the planners came to rest. */
  run(): boolean {
    const { memberSets } = this.#world.sources;
    let idleMs = 0;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const before = this.#world.version;
      this.#pass();
      const isIdle = this.#world.version === before && !this.#kubelet.isBusy;
      const soakMs = Math.max(0, ...memberSets.all().map((set) => policyOf(set).minReadyMs));
      if (isIdle && idleMs > PATIENCE_MS + soakMs) return true;
      const stepMs = isIdle ? Math.max(PASS_MS, Math.ceil(idleMs / 2)) : PASS_MS;
      idleMs = isIdle ? idleMs + stepMs : 0;
      this.#date = new Date(this.#date.getTime() + stepMs);
    }
    return false;
  }

  observe(set: MemberSet): Snapshot {
    const hear = (pod: Pod): Hearing =>
      this.#casts.get(labelledKey(pod, LABEL.memberSet) ?? '')?.troupe.hear(pod) ?? { contact: 'absent' };
    const snapshot = observe(set, this.#world.sources, hear, this.#date);
    return Object.assign(snapshot, { hold: this.#turns && holdOf(snapshot, this.#turns) });
  }

  /** How each set has come out. */
  endings(): Ending[] {
    return this.#world.sources.memberSets.all().map((set) => this.#castOf(set).journal.ending(this.observe(set)));
  }

  #castOf(set: MemberSet): Cast {
    return this.#casts.get(keyOf(set)) ?? this.#cast(this.observe(set));
  }

  /** No Secret is read. Those that a set needs are taken to be there. */
  #supplySecrets({ metadata, spec }: MemberSet): void {
    this.#supply(metadata.namespace, [
      keyringName(metadata.name),
      metadata.ownerReferences ? undefined : spec.credentials?.secretName,
      ...(spec.contents?.roles ?? []).map(({ secretName }) => secretName),
      spec.backup?.repository.s3.secretName,
      ...(spec.configFrom ?? []).map(({ secretRef }) => secretRef.name),
    ]);
  }

  #supply(namespace: string | undefined, names: (string | undefined)[]): void {
    const data = encodeFields({ password: STAND_IN, AWS_ACCESS_KEY_ID: STAND_IN, AWS_SECRET_ACCESS_KEY: STAND_IN });
    for (const name of names)
      if (name !== undefined && !this.#world.sources.secrets.get(`${namespace}/${name}`))
        this.#world.put({ apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace }, data }, this.#date);
  }

  #cast(now: Snapshot): Cast {
    const troupe = new Troupe(now);
    const cast = { troupe, journal: new Journal(now, troupe, this.steps) };
    this.#casts.set(keyOf(now.set), cast);
    return cast;
  }

  #pass(): void {
    const { sources } = this.#world;
    const context = { refusals: [], newPassword: () => STAND_IN, operatorNamespace: STAND_IN, date: this.#date };
    for (const set of sources.memberSets.all()) this.#castOf(set).troupe.act(this.observe(set));
    for (const cluster of sources.clusters.all()) {
      this.#supply(cluster.metadata.namespace, [cluster.spec.credentials?.secretName]);
      this.#apply(planCluster({ ...observeCluster(cluster, sources), ...context }));
    }
    for (const set of sources.memberSets.all()) this.#reconcile(keyOf(set), this.#castOf(set));
    // One that has ended would only be deleted, and its outcome with it.
    for (const operation of sources.operations.all().filter((one) => !hasEnded(one))) {
      const target = observeTarget(operation, sources, (set) => this.observe(set));
      const snapshot = { operation, target, queue: queueOf(operation, sources), ...context };
      this.#apply(this.#timed(`operation/${keyOf(operation)}`, (timers) => planOperation(snapshot, timers)));
    }
    this.#kubelet.act(
      [...this.#casts.values()].map(({ troupe }) => troupe),
      this.#date,
    );
  }

  #reconcile(key: string, cast: Cast): void {
    const lane = (name: string, plan: (snapshot: Snapshot, timers: Timers) => Effect[]): void => {
      const set = this.#world.sources.memberSets.get(key);
      if (!set) return;
      this.#supplySecrets(set);
      cast.troupe.act(this.observe(set));
      const snapshot = this.observe(set);
      cast.journal.note(snapshot, this.#apply(this.#timed(`${name}/${key}`, (timers) => plan(snapshot, timers))));
    };
    lane('leadership', (snapshot, timers) => {
      const { effects, messages, wait } = planLane(snapshot, timers, STAND_IN);
      cast.troupe.receive(messages);
      cast.leadership = wait;
      return effects;
    });
    lane('turn', (snapshot, timers) => {
      const step = this.#turns && planTurn(snapshot, this.#turns, timers);
      if (step === 'ask') this.#turns?.take(snapshot.set);
      if (step === 'end') this.#turns?.end(snapshot.set);
      return [];
    });
    lane('members', (snapshot, timers) =>
      planMembers(snapshot, timers, {
        installation: { agentImage: STAND_IN },
        leadership: cast.leadership,
        refusals: [],
      }),
    );
  }

  #timed(key: string, plan: (timers: Timers) => Effect[]): Effect[] {
    const timers = new Timers(this.#timers.get(key), this.#date.getTime());
    this.#timers.set(key, timers.starts);
    return plan(timers);
  }

  #apply(effects: Effect[]): Effect[] {
    return effects.filter((effect) => this.#world.apply(effect, this.#date));
  }
}
