/** A live copy of Baton's own resources, which every page shares. */
import type { Backup } from '../api/backup.ts';
import { backups } from '../api/backup.ts';
import type { Cluster } from '../api/cluster.ts';
import { clusters } from '../api/cluster.ts';
import type { MemberSet } from '../api/member-set.ts';
import { memberSets } from '../api/member-set.ts';
import type { Operation } from '../api/operation.ts';
import { operations } from '../api/operation.ts';
import type { RbdMirror } from '../api/rbd-mirror.ts';
import { rbdMirrors } from '../api/rbd-mirror.ts';
import { API_VERSION } from '../api/schema.ts';
import type { Api } from '../cli/api.ts';
import type { ApiFlags } from '../cli/flags.ts';
import { commandLine } from '../cli/invocation.ts';
import { indexOfOpen } from '../control/operations.ts';
import type { Subject } from '../control/subjects.ts';
import { openOperationsOn, subjectsOf } from '../control/subjects.ts';
import { controllerOf } from '../kube/objects.ts';
import type { Adviser } from './advice.ts';
import { History } from './history.ts';
import { Lifeline } from './lifeline.ts';
import { verdictOn } from './verdict.ts';
import type { Link, Place, Verdict } from './views.ts';
import { Watch } from './watch.ts';

export interface FleetOptions {
  api: Api;
  flags: ApiFlags;
  /** Unset for all of them. */
  namespace: string | undefined;
  advise: Adviser;
}

export class Fleet {
  readonly options: FleetOptions;
  readonly history = new History();
  readonly operations: Watch<Operation>;
  readonly backups: Watch<Backup>;
  readonly #clusters: Watch<Cluster>;
  readonly #mirrors: Watch<RbdMirror>;
  readonly #sets: Watch<MemberSet>;
  readonly #lifeline: Lifeline;
  readonly #startedAt = Date.now();
  readonly #listeners = new Set<() => void>();

  constructor(options: FleetOptions, signal: AbortSignal) {
    const scope = { client: options.api.client, namespace: options.namespace };
    this.options = options;
    this.operations = new Watch({ ...scope, kind: operations, indexBy: indexOfOpen }, signal);
    this.backups = new Watch({ ...scope, kind: backups }, signal);
    this.#clusters = new Watch({ ...scope, kind: clusters }, signal);
    this.#mirrors = new Watch({ ...scope, kind: rbdMirrors }, signal);
    this.#sets = new Watch({ ...scope, kind: memberSets }, signal);
    this.#lifeline = new Lifeline(scope.client, scope.namespace, signal);
    this.#sets.cache.onChange((before, after) => this.history.note(before, after, Date.now()));
    const announce = (): void => this.#listeners.forEach((listener) => listener());
    for (const { cache } of this.#watches) {
      cache.onChange(announce);
      void cache.synced.then(announce);
    }
  }

  get subjects(): Subject[] {
    return subjectsOf(this.#clusters.all ?? [], this.#mirrors.all ?? [], this.#sets.all ?? []);
  }

  get link(): Link {
    const { outage, operatorAlarm = [], note, gaps } = this.#lifeline;
    const failures = this.#watches.flatMap(({ failure }) => failure ?? []).slice(0, 1);
    return {
      namespace: this.options.namespace,
      context: this.options.api.context,
      isLoaded: this.#watches.every(({ isSettled }) => isSettled),
      alarms: outage === undefined ? failures.concat(operatorAlarm) : [`The API server does not answer: ${outage}`],
      notes: [...this.#watches.map(({ refusal }) => refusal), note].filter((one) => one !== undefined),
      startedAt: this.#startedAt,
      gaps,
    };
  }

  verdictOn(subject: Subject): Verdict {
    const open = openOperationsOn(subject, this.operations.cache);
    return verdictOn({
      subject,
      open,
      changes: this.history.changesOf(subject.sets),
      advise: this.options.advise,
      now: Date.now(),
    });
  }

  /** A set that has an owner is shown on its owner's page. */
  pageFor(place: Place): Place {
    const set = place.kind === memberSets.kind ? this.#sets.cache.get(`${place.namespace}/${place.name}`) : undefined;
    const owner = set && controllerOf(set);
    return owner?.apiVersion === API_VERSION ? { ...place, kind: owner.kind, name: owner.name } : place;
  }

  command(namespace: string, ...words: string[]): string {
    return commandLine(words, { ...this.options.flags, namespace });
  }

  onChange(listener: () => void, signal: AbortSignal): void {
    this.#listeners.add(listener);
    signal.addEventListener('abort', () => this.#listeners.delete(listener));
  }

  get #watches(): (Watch<Cluster> | Watch<RbdMirror> | Watch<MemberSet> | Watch<Operation> | Watch<Backup>)[] {
    return [this.#clusters, this.#mirrors, this.#sets, this.operations, this.backups];
  }
}
