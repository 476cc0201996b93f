/** Turns the writes that the planners make to one set into steps that a person cares about. */
import type { RevisionInputs } from '../../api/member-set.ts';
import { ANNOTATION, LABEL } from '../../api/names.ts';
import { isSameJson } from '../../base/json.ts';
import { listOf } from '../../base/wording.ts';
import type { Effect } from '../../control/effects.ts';
import type { Claim, KubeObject, Pod, Service } from '../../kube/objects.ts';
import { diagnose } from '../../members/diagnosis.ts';
import { engineAmong } from '../../members/engine-container.ts';
import { departureOf, hasLeaderRole, memberNamed, namesOf, podRevision } from '../../members/facts.ts';
import { isAskedToRestart, isDueForRebuild } from '../../members/requests.ts';
import { describeDifference } from '../../members/revision.ts';
import type { MemberView, Snapshot } from '../../members/snapshot.ts';
import { loneParentWarning } from '../../members/tiers/keepers.ts';
import { oversizeOf } from '../../members/volume-growth.ts';
import { changesBetween } from './changes.ts';
import { patched, resized } from './merging.ts';
import type { Troupe } from './troupe.ts';

type Action =
  | 'add'
  | 'start'
  | 'restart'
  | 'rebuild'
  | 'stop'
  | 'remove'
  | 'handOver'
  | 'failOver'
  | 'reload'
  | 'resize'
  | 'relabel'
  | 'growVolume'
  | 'deleteClaims'
  | 'changePassword'
  | 'changeDurability'
  | 'changeService';

/** One thing that the operator would do, to all of its members together. */
export interface Step {
  action: Action;
  memberSet: string;
  members: string[];
  /** What changes, or why. */
  detail?: string;
  /** Who takes the lead in a handover. */
  to?: string;
}

export interface Ending {
  name: string;
  leaderBefore?: string;
  /** Unset where there is none, or an election decides. */
  leaderAfter?: string;
  warnings: string[];
  notes: string[];
}

type Entry = Omit<Step, 'memberSet'>;

const ELECTION = 'An election decides who leads. Steps that turn on its outcome may name other members.';

const VETOES = 'The engine is asked before each member goes, and may keep it. Its objections are not forecast.';

const isBatons = (key: string): boolean => /(^|\.)baton\.dev\//.test(key);

function marksChangedBy(patch: object | undefined): string[] {
  const { labels = {}, annotations = {} } = (patch ?? {}) as Partial<KubeObject['metadata']>;
  return Object.keys({ ...labels, ...annotations }).filter((key) => !isBatons(key));
}

function claimEntry(effect: Effect): Entry | undefined {
  const claim = effect.object as Claim;
  const members = [claim.metadata.labels?.[LABEL.member] ?? ''];
  if (effect.verb === 'delete') return { action: 'deleteClaims', members };
  const [before, after] = [claim, effect.verb === 'patch' ? patched(claim, effect.patch) : claim].map(
    ({ spec }) => spec.resources?.requests?.storage,
  );
  const detail = `${claim.metadata.labels?.[LABEL.volume]} from ${before} to ${after}`;
  return before === after ? undefined : { action: 'growVolume', members, detail };
}

/** Moving the leader's Service is part of a handover. */
function serviceEntry(effect: Effect): Entry | undefined {
  const { name } = (effect.object as Service).metadata;
  const marks = effect.verb === 'patch' ? (effect.patch.metadata as Partial<KubeObject['metadata']>) : undefined;
  if (marks?.annotations?.[ANNOTATION.epoch] !== undefined) return undefined;
  const verb = effect.verb === 'create' || effect.verb === 'delete' ? effect.verb : 'update';
  return { action: 'changeService', members: [], detail: `${verb} ${name}` };
}

function resizeDetail({ object, container }: Extract<Effect, { verb: 'resize' }>): string {
  const [before, after] = [object as Pod, resized(object as Pod, container)].map(
    ({ spec }) => engineAmong(spec.containers)?.resources ?? {},
  );
  return listOf(changesBetween(before, after).map(({ field, to }) => `${field} to ${String(to)}`));
}

export class Journal {
  readonly #start: Snapshot;
  readonly #troupe: Troupe;
  readonly #steps: Step[];
  /** The members whose next pod is no news. */
  readonly #returning = new Set<string>();
  #last: Snapshot;
  #leader: string | undefined;
  #isLeaderSure: boolean;
  #hasOutage = false;

  constructor(start: Snapshot, troupe: Troupe, steps: Step[]) {
    this.#start = start;
    this.#last = start;
    this.#troupe = troupe;
    this.#steps = steps;
    this.#leader = start.regime.lastLeader(start) ?? start.record?.change.from;
    this.#isLeaderSure = this.#leader !== undefined;
  }

  note(snapshot: Snapshot, effects: Effect[]): void {
    const entries = [
      ...this.#leaderEntries(snapshot),
      ...this.#settingEntries(snapshot),
      ...effects.flatMap((effect) => this.#entryOf(snapshot, effect) ?? []),
    ];
    this.#last = snapshot;
    const restarted = entries.flatMap(({ action, members }) => (action === 'restart' ? members : []));
    if (restarted.length > 0 && snapshot.members.every(({ name, pod }) => !pod || restarted.includes(name)))
      this.#hasOutage = true;
    const together = new Map<string, Step>();
    for (const entry of entries) {
      const key = `${entry.action} ${entry.detail}`;
      const members = [...new Set([...(together.get(key)?.members ?? []), ...entry.members])];
      together.set(key, { memberSet: snapshot.set.metadata.name, ...entry, members });
    }
    this.#steps.push(...together.values());
  }

  ending(end: Snapshot): Ending {
    const start = this.#start;
    const leader = end.regime.leader(end)?.name;
    const isSure = (this.#isLeaderSure && !this.#troupe.hasElected) || end.policy.wanted.length === 1;
    const stuck = start.members.filter(({ pod }) => this.#troupe.isStuck(pod));
    const isOverClaims = !start.record && !start.roster && start.members.some(({ claim }) => claim?.spec.volumeName);
    const { name } = end.set.metadata;
    const isAnyTakenDown = this.#steps.some(
      ({ memberSet, action }) => memberSet === name && (action === 'restart' || action === 'remove'),
    );
    const notes = [
      ...stuck.map((member) => `${diagnose(start, member).text} This assumes that only a new pod cures it.`),
      ...(isOverClaims ? [`Claims of an earlier ${start.set.metadata.name} are there, and their data is used.`] : []),
      ...(end.policy.traits.vetoes && isAnyTakenDown ? [VETOES] : []),
      ...(hasLeaderRole(end) && leader !== undefined && !isSure ? [ELECTION] : []),
    ];
    const isOldNews = loneParentWarning(start) && start.set.spec.version === end.set.spec.version;
    const remarks = [oversizeOf(end), isOldNews ? undefined : loneParentWarning(end)];
    const warnings = [
      ...(this.#hasOutage ? [`${name} does not serve during the restart, because no other member stays up.`] : []),
      ...remarks.flatMap((remark) => remark?.message ?? []),
    ];
    return { name, leaderBefore: start.set.status?.leader, leaderAfter: isSure ? leader : undefined, warnings, notes };
  }

  #leaderEntries(snapshot: Snapshot): Entry[] {
    const { record, roster, regime } = snapshot;
    const [from, to] = [this.#leader, regime.leader(snapshot)?.name];
    if (to === undefined || to === from) return [];
    this.#leader = to;
    if (from === undefined) return [];
    if (record?.change.kind === 'Handover' || roster?.task?.action === 'switchover')
      return [{ action: 'handOver', members: [from], to }];
    this.#isLeaderSure = false;
    return record ? [{ action: 'failOver', members: [from], detail: record.change.detail }] : [];
  }

  /** These reach the agents in their orders, and cause no write of their own. */
  #settingEntries({ policy, members: all, credentials }: Snapshot): Entry[] {
    const before = this.#last;
    const members = namesOf(all.filter(({ pod, isWanted }) => pod && isWanted));
    if (members.length === 0 || policy.isStopped) return [];
    const entries: Entry[] = [];
    const reloaded = changesBetween(before.policy.accepted.parameters, policy.accepted.parameters);
    if (reloaded.length > 0)
      entries.push({ action: 'reload', members, detail: listOf(reloaded.map(({ field }) => field)) });
    if (before.policy.durability !== policy.durability) {
      const detail = `from ${before.policy.durability} to ${policy.durability}`;
      entries.push({ action: 'changeDurability', members, detail });
    }
    if (before.credentials && !isSameJson(before.credentials.metadata.annotations, credentials?.metadata.annotations))
      entries.push({ action: 'changePassword', members });
    return entries;
  }

  #entryOf(snapshot: Snapshot, effect: Effect): Entry | undefined {
    const { kind } = effect.kind;
    if (kind === 'PersistentVolumeClaim') return claimEntry(effect);
    // A new set's Services go without saying.
    if (kind === 'Service') return this.#start.services.length > 0 ? serviceEntry(effect) : undefined;
    const member = kind === 'Pod' ? memberNamed(snapshot, (effect.object as Pod).metadata.name) : undefined;
    return member && this.#podEntry(snapshot, member, effect);
  }

  #podEntry(snapshot: Snapshot, member: MemberView, effect: Effect): Entry | undefined {
    const members = [member.name];
    const isKnown = snapshot.regime.knows(snapshot, member);
    if (effect.verb === 'patch') {
      const marks = marksChangedBy(effect.patch.metadata);
      return marks.length > 0 ? { action: 'relabel', members, detail: listOf(marks) } : undefined;
    }
    if (effect.verb === 'resize') return { action: 'resize', members, detail: resizeDetail(effect) };
    if (effect.verb === 'create')
      return this.#returning.delete(member.name) ? undefined : { action: isKnown ? 'start' : 'add', members };
    const wasDrained = departureOf(snapshot, member)?.drainingSince !== undefined;
    if (snapshot.policy.isStopped && (member.isWanted || snapshot.policy.traits.isStateless))
      return { action: 'stop', members };
    if (!member.isWanted) return { action: 'remove', members, detail: wasDrained ? 'once drained' : undefined };
    this.#returning.add(member.name);
    if (isDueForRebuild(snapshot, member)) return { action: 'rebuild', members };
    const isNew = !isKnown && !memberNamed(this.#start, member.name)?.pod;
    return isNew ? undefined : { action: 'restart', members, detail: this.#whyRestarted(snapshot, member) };
  }

  #whyRestarted(snapshot: Snapshot, member: MemberView): string {
    if (isAskedToRestart(snapshot, member)) return 'an Operation asks for it';
    if (member.observation?.needsRestart) return 'its engine needs another restart';
    const { spec, status } = this.#start.set;
    const inputs: RevisionInputs | undefined =
      podRevision(member) === this.#start.updateRevision ? spec : status?.proven?.inputs;
    const isKnown = [this.#start.updateRevision, status?.proven?.revision].includes(podRevision(member));
    return inputs && isKnown ? describeDifference(inputs, snapshot.set.spec) : 'it runs an earlier revision';
  }
}
