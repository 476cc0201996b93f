/** The limit on how many Clusters roll at once. A turn is stored in status, so a new operator process counts it too. */
import type { MemberSet } from '../../api/member-set.ts';
import { faultOf, PUT_OFF, STUCK } from '../../control/conditions.ts';
import { rootOf, subjectKey } from '../../control/operations.ts';
import { keyOf } from '../../kube/objects.ts';

/** A rollout that stands still keeps its turn and does not count, so that it holds up no other. */
const AT_A_STANDSTILL = [
  ...STUCK,
  ...PUT_OFF,
  'HandoverFailed',
  'NoCandidate',
  'ActionFailed',
  'WaitingForParent',
  'WaitingForDependents',
];

const ownerOf = (set: MemberSet): string => subjectKey(rootOf(set));

export class RolloutTurns {
  readonly limit: number;
  readonly #holders = new Map<string, MemberSet>();
  /** In the order in which they asked. */
  readonly #waiting = new Map<string, () => void>();

  constructor(limit: number) {
    this.limit = limit;
  }

  has(set: MemberSet): boolean {
    return this.#holders.has(keyOf(set));
  }

  /** The sets of one Cluster share a turn, since each may wait for the other. */
  isSharedWith(set: MemberSet): boolean {
    return [...this.#holders.values()].some((holder) => ownerOf(holder) === ownerOf(set));
  }

  /** Joins the line, and gives whether the set may take a turn now. `askAgain` is called when that may have changed. */
  isNext(set: MemberSet, askAgain: () => void): boolean {
    this.#waiting.set(keyOf(set), askAgain);
    return this.isSharedWith(set) || this.#next().includes(keyOf(set));
  }

  take(set: MemberSet): void {
    this.#waiting.delete(keyOf(set));
    this.#holders.set(keyOf(set), set);
    this.#callNext();
  }

  /** Gives up its turn, or its place in the line. */
  end(set: MemberSet): void {
    const had = [this.#holders.delete(keyOf(set)), this.#waiting.delete(keyOf(set))];
    if (had.includes(true)) this.#callNext();
  }

  follow(before: MemberSet | undefined, after: MemberSet | undefined): void {
    if (before && (!after || (before.status?.hasTurn && !after.status?.hasTurn))) return this.end(before);
    if (!after || !(after.status?.hasTurn || this.has(after))) return;
    this.#holders.set(keyOf(after), after);
    this.#callNext();
  }

  #next(): string[] {
    const moving = [...this.#holders.values()].filter(
      (set) => !set.status?.hasTurn || !AT_A_STANDSTILL.includes(faultOf(set, 'UpToDate')?.reason ?? ''),
    );
    const free = this.limit - new Set(moving.map(ownerOf)).size;
    return free > 0 ? [...this.#waiting.keys()].slice(0, free) : [];
  }

  #callNext(): void {
    for (const key of this.#next()) this.#waiting.get(key)?.();
  }
}
