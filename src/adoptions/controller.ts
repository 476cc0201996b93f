import { ADOPTION_FORMAT, isUnderWay } from '../api/bootstrap.ts';
import type { MemberSet } from '../api/member-set.ts';
import { memberSets } from '../api/member-set.ts';
import { isSameJson } from '../base/json.ts';
import type { Caches } from '../control/caches.ts';
import { MAX_MESSAGE_LENGTH } from '../control/conditions.ts';
import { normal, writeStatus } from '../control/effects.ts';
import { rootOf } from '../control/operations.ts';
import { keyOf } from '../kube/objects.ts';
import { WorkQueue } from '../kube/queue.ts';
import { isYetToAdopt, mayShareClaims } from '../members/adoption.ts';
import { wasAdopted } from '../members/claims.ts';
import type { Installation } from '../members/installation.ts';
import type { OverseerOptions } from '../members/overseer.ts';
import type { Step } from './checks.ts';
import { planChecks } from './checks.ts';
import { readPremises } from './premises.ts';
import { checkReturn } from './return.ts';
import { planSteps } from './steps.ts';
import { dismiss, scoutsAmong } from './survey.ts';

/** Nothing tells it when the old objects change. */
const LOOK_AGAIN_MS = {
  Checking: 1000,
  Refused: 5000,
  AwaitingConsent: 5000,
  Replacing: 500,
  HandingOver: 100,
  TakingOver: 250,
  Done: undefined,
};

function isConcerned(set: MemberSet, { claims }: Caches): boolean {
  const { adoption, record, roster } = set.status ?? {};
  if (adoption) return adoption.phase !== 'Done';
  return !record && !roster && (set.spec.bootstrap?.adopt !== undefined || claims.indexed(keyOf(set)).some(wasAdopted));
}

/** Turns another owner's pods and claims into a set's members. It touches no pod of that set. */
export class AdoptionController {
  readonly #options: OverseerOptions & { installation: Installation };
  readonly #queue: WorkQueue;

  constructor(options: OverseerOptions & { installation: Installation }) {
    const { caches, clock, log, meter } = options;
    this.#options = options;
    const reconcile = (key: string): Promise<{ againInMs?: number }> => this.#reconcile(key);
    this.#queue = new WorkQueue({
      name: 'adoptions',
      clock,
      log,
      meter,
      concurrency: 8,
      maxBackoffMs: 1000,
      reconcile,
    });
    const touch = (set: MemberSet | undefined): void => {
      if (set && isConcerned(set, caches)) this.#queue.add(keyOf(set));
    };
    options.memberSets.onChange((key) => touch(caches.memberSets.get(key)));
    caches.clusters.onChange((_, after) => after && caches.memberSets.indexed(keyOf(after)).forEach(touch));
  }

  resume(): void {
    const { caches } = this.#options;
    for (const set of caches.memberSets.all()) if (isConcerned(set, caches)) this.#queue.add(keyOf(set));
    this.#queue.resume();
  }

  pause(): void {
    this.#queue.pause();
  }

  async #reconcile(key: string): Promise<{ againInMs?: number }> {
    const { caches, applier } = this.#options;
    const before = caches.memberSets.get(key);
    const { format = ADOPTION_FORMAT } = before?.status?.adoption ?? {};
    if (!before || before.metadata.deletionTimestamp || !isConcerned(before, caches) || format !== ADOPTION_FORMAT)
      return {};
    const { adoption: planned, effects } = await this.#plan(before);
    const { refusals, done, error } = await applier.apply(rootOf(before), effects);
    const adoption = planned && {
      ...planned,
      message: [planned.message, ...refusals].join(' ').slice(0, MAX_MESSAGE_LENGTH),
    };
    // The set's other writers change its status often, and leave this part of it alone.
    const set = caches.memberSets.get(key);
    if (
      !set ||
      set.metadata.generation !== before.metadata.generation ||
      !isSameJson(set.status?.adoption, before.status?.adoption)
    )
      return { againInMs: 0 };
    if (!isSameJson(adoption, set.status?.adoption)) {
      const news =
        adoption?.phase === 'Done' && isUnderWay(set.status?.adoption)
          ? [normal('Adopted', `Every claim and Service is with ${set.metadata.name}.`)]
          : [];
      const written = await applier.apply(rootOf(set), [
        writeStatus(memberSets, set, { ...set.status, adoption }, news),
      ]);
      if (written.error) throw written.error;
    }
    if (error) throw error;
    return {
      againInMs: done.some(({ verb }) => verb === 'evict' || verb === 'delete')
        ? 0
        : adoption && LOOK_AGAIN_MS[adoption.phase],
    };
  }

  async #plan(set: MemberSet): Promise<Partial<Step> & Pick<Step, 'effects'>> {
    const { client, installation } = this.#options;
    const observe = (): ReturnType<OverseerOptions['memberSets']['observe']> => this.#options.memberSets.observe(set);
    const stored = set.status?.adoption;
    if (isUnderWay(stored)) {
      const premises = await readPremises(client, set, stored);
      return planSteps(observe(), stored, premises);
    }
    if (mayShareClaims(observe()))
      return { adoption: checkReturn(observe(), await readPremises(client, set, undefined)), effects: [] };
    const adopt = isYetToAdopt(observe()) ? set.spec.bootstrap?.adopt : undefined;
    if (!adopt && !stored) return { effects: [] };
    const premises = await readPremises(client, set, undefined);
    return adopt
      ? planChecks(observe(), adopt, premises, installation)
      : { effects: dismiss(scoutsAmong(observe(), premises.pods)) };
  }
}
