import { memberSets } from '../../../src/api/member-set.ts';
import { claimName, LABEL } from '../../../src/api/names.ts';
import type { Operation } from '../../../src/api/operation.ts';
import { hasEnded, operations, verbOf } from '../../../src/api/operation.ts';
import { claims, pods } from '../../../src/kube/kinds.ts';
import { revisionOf } from '../../../src/members/revision.ts';
import type { Ended } from '../../../tools/sim/endings.ts';
import type { Write } from '../api/storage.ts';
import type { Site } from '../world/site.ts';
import { differenceOf } from './difference.ts';
import { Outcome } from './outcome.ts';

const IN_ORDER = 'Operations take turns';
const ONCE = 'An Operation acts once';
const REFUSED = 'A refused Operation changes nothing';
const TRUE = 'An Operation tells the truth';

/** Begins the name of an Operation that no state of the world makes valid. */
export const MUST_FAIL = 'bad';

const FAILURES = ['Superseded', 'Timeout', 'TargetDeleting', 'TargetStopped', 'ParametersRejected', 'HandoverFailed'];

export const OPERATION_BRANCHES = [
  ...FAILURES.map((reason) => `fails: ${reason}`),
  ...['Queued', 'Blocked', 'TargetPaused', 'TargetUpdating'].map((reason) => `waits: ${reason}`),
  'is refused',
  'is superseded by an Operation',
  'is cancelled, and taken back',
  'is cancelled, and its edit stays',
  'is deleted while it runs',
  'is deleted after its TTL',
  'jumps the queue',
  'forces a leader',
  'forces a leader, and writes are lost',
  'rebuilds a member on a lost node',
].map((branch) => `Operation ${branch}`);

/** What has happened since one Operation began. */
interface Account {
  operation: Operation;
  outcome: Outcome;
  /** The generations of the target that it has set out to edit. */
  generations: Set<number>;
  edits: { before; after }[];
  /** The members whose pods the operator has removed, for as long as only this Operation gives it cause to. */
  removed: string[] | undefined;
}

const takesTurns = ({ spec }: Operation): boolean => !spec.failover && !spec.rebuild;

/** What Operations promise, judged at each write. */
export class OperationConduct {
  readonly endings: Ended[] = [];
  readonly #world: Site;
  readonly #accounts = new Map<string, Account>();
  readonly #running = new Set<Account>();
  #cancelSample = () => {};

  constructor(world: Site) {
    this.#world = world;
    world.stage.api.onWrite((write) => this.#onWrite(write));
  }

  /** How many of the Operations that have begun may replace this member's pod. */
  restartsOf(member: string): number {
    return this.#begun.filter(
      ({ spec: { restart, rebuild } }) =>
        rebuild?.member === member || (restart && (restart.members?.includes(member) ?? true)),
    ).length;
  }

  isRebuilding({ metadata: { uid, labels } }): boolean {
    return this.#begun.some(
      ({ spec, status }) => spec.rebuild?.member === labels[LABEL.member] && status.work.request.rebuild.includes(uid),
    );
  }

  /** Whether this is the one epoch for which a user has accepted the loss of data. */
  isForced(epoch: number): boolean {
    return this.#begun.some(
      ({ spec, status }) => spec.failover?.acceptDataLoss && status.work.request.failover.epoch + 1 === epoch,
    );
  }

  get #begun(): Operation[] {
    return [...this.#accounts.values()].map(({ operation }) => operation);
  }

  #mark(branch: string): void {
    this.#world.stage.mark(`Operation ${branch}`);
  }

  #sample(): void {
    this.#cancelSample();
    for (const { outcome } of this.#running) outcome.sample();
    if (this.#running.size > 0) this.#cancelSample = this.#world.stage.clock.after(250, () => this.#sample());
  }

  #onWrite({ kind, before, after, actor }: Write): void {
    const isOperator = actor?.startsWith('operator');
    if (kind === operations && !after) return this.#onDeleted(before, isOperator);
    if (kind === operations) return isOperator ? this.#onStatus(before, after) : undefined;
    const isEdit = before && after && before.spec !== after.spec && differenceOf(before.spec, after.spec);
    if (isEdit && isOperator && kind.kind === this.#world.target?.kind) this.#onEdit(before, after);
    if (kind === memberSets && (isEdit || !before)) for (const account of this.#running) account.removed = undefined;
    const isRemoval = before && !before.metadata.deletionTimestamp && (!after || after.metadata.deletionTimestamp);
    if (kind === pods && isRemoval && isOperator) this.#onPodRemoved(before.metadata);
  }

  #onPodRemoved({ name, namespace }): void {
    const { stage } = this.#world;
    // A pod whose claim is going makes way for an empty one, whatever an Operation asks.
    const losesClaim = stage.api.get(claims, { name: claimName(name), namespace })?.metadata.deletionTimestamp;
    for (const { operation, removed } of this.#running) {
      if (removed?.includes(name) && !losesClaim)
        stage.violate(ONCE, `${operation.metadata.name} restarted ${name} twice`);
      removed?.push(name);
    }
  }

  #onEdit(before, after): void {
    const { stage } = this.#world;
    const { generation, uid } = before.metadata;
    stage.note('operator', `edits the spec: ${differenceOf(after.spec, before.spec)}`);
    const account = [...this.#accounts.values()].findLast(
      ({ operation, generations }) => generations.has(generation) && operation.status.work.targetUid === uid,
    );
    if (!account) return stage.violate(ONCE, `no Operation set out to edit generation ${generation}`);
    account.edits.push({ before, after });
  }

  #onDeleted({ metadata, spec, status }: Operation, isOperator: boolean): void {
    const { stage } = this.#world;
    if (this.#running.delete(this.#accounts.get(metadata.uid))) this.#mark('is deleted while it runs');
    if (!isOperator) return;
    this.#mark('is deleted after its TTL');
    const ageMs = stage.clock.date().getTime() - Date.parse(status?.completionTime);
    if (!(ageMs >= spec.ttlSecondsAfterFinished * 1000)) stage.violate(TRUE, `${metadata.name} went before its TTL`);
  }

  #onStatus(before: Operation, operation: Operation): void {
    const { stage } = this.#world;
    const { name, uid } = operation.metadata;
    const { phase, reason, message, progress = '', work } = operation.status;
    if (message !== before.status?.message || phase !== before.status?.phase)
      stage.note(name, `${phase} ${reason} ${progress}: ${message}`);
    if (!reason || !message || message.includes('undefined'))
      stage.violate('Every wait has a reason in status', `${name} says "${message}"`);
    if (hasEnded(before)) return phase === before.status.phase ? undefined : stage.violate(ONCE, `${name} ended twice`);
    if (reason !== before.status?.reason && !hasEnded(operation)) this.#mark(`waits: ${reason}`);
    if (work && !before.status?.work) this.#onBegun(operation);
    const account = this.#accounts.get(uid);
    if (work?.edit) account.generations.add(work.edit.generation);
    this.#sample();
    if (hasEnded(operation)) this.#onEnded(operation, account);
  }

  #onBegun(operation: Operation): void {
    const { stage, requests, set } = this.#world;
    const { name, uid } = operation.metadata;
    if (name.startsWith(MUST_FAIL)) stage.violate(REFUSED, `${name} began`);
    // One whose target is gone, or that was cancelled in the queue, is about to end, and holds up nothing.
    const mayRun = ({ spec, status }: Operation) => !spec.cancel || status?.work;
    const rivals = requests.open.filter((other) => takesTurns(other) && this.#hasTarget(other) && mayRun(other));
    const place = rivals.findIndex(({ metadata }) => metadata.uid === uid);
    const rival = rivals.find(({ status }, index) => index < place || (index > place && status?.work));
    if (rival && !takesTurns(operation)) this.#mark('jumps the queue');
    else if (rival && place >= 0) stage.violate(IN_ORDER, `${name} began while ${rival.metadata.name} was open`);

    if (operation.spec.rebuild) for (const account of this.#running) account.removed = undefined;
    const isCurrent = ({ metadata }) => set && metadata.labels[LABEL.revision] === revisionOf(set.spec);
    const isOnlyCause = operation.spec.restart && !requests.isOpen('rebuild') && stage.api.list(pods).every(isCurrent);
    const outcome = new Outcome(this.#world, operation);
    const account = { operation, outcome, generations: new Set(), edits: [], removed: isOnlyCause ? [] : undefined };
    this.#accounts.set(uid, account);
    this.#running.add(account);
  }

  #hasTarget({ spec, status }: Operation): boolean {
    const { set, target } = this.#world;
    const object = spec.target.kind === 'MemberSet' ? set : target;
    const uid = status?.work?.targetUid;
    return object?.metadata.name === spec.target.name && (uid === undefined || uid === object.metadata.uid);
  }

  #onEnded(operation: Operation, account: Account | undefined): void {
    const { stage, target } = this.#world;
    const { name } = operation.metadata;
    const { phase, reason, message } = operation.status;
    this.#running.delete(account);
    const unbegun = phase === 'Failed' ? 'Refused' : 'Withdrawn';
    this.endings.push({ verb: verbOf(operation), ending: account ? phase : unbegun });
    if (phase === 'Failed') this.#mark(name.startsWith(MUST_FAIL) ? 'is refused' : `fails: ${reason}`);
    if (reason === 'Superseded' && message.startsWith('Operation')) this.#mark('is superseded by an Operation');
    if (phase === 'Cancelled' && message.includes('stays')) this.#mark('is cancelled, and its edit stays');
    if (phase === 'Succeeded') {
      const untruth = account.outcome.untruth;
      if (untruth) stage.violate(TRUE, `${name} succeeded, but ${untruth}`);
    }
    if (!message.includes('taken back') || account.edits.length === 0) return;
    if (phase === 'Cancelled') this.#mark('is cancelled, and taken back');
    const [{ before }] = account.edits;
    const isAlone = target?.metadata.generation === before.metadata.generation + account.edits.length;
    const difference = isAlone && target.metadata.uid === before.metadata.uid && differenceOf(target.spec, before.spec);
    if (difference) stage.violate(TRUE, `${name} was taken back, but ${difference}`);
  }
}
