import { LABEL } from '../src/api/names.ts';
import { Timers } from '../src/control/timers.ts';
import { planLeadership } from '../src/members/leadership/plan.ts';
import { byRecord } from '../src/members/leadership/regime.ts';
import { planMembers } from '../src/members/plan.ts';
import { policyOf } from '../src/members/policy.ts';
import { revisionOf } from '../src/members/revision.ts';
import { planRoster } from '../src/members/roster/plan.ts';
import { byRoster } from '../src/members/roster/regime.ts';

export const ROLES = [
  { name: 'primary', leader: true },
  { name: 'writer', access: 'ReadWrite' },
  { name: 'reader', access: 'ReadOnly' },
  { name: 'witness', access: 'None' },
  { name: 'observer', voter: false },
];

/** An engine is up under all but the last three, whatever the operator can see of it. */
export const HEALTHS = ['healthy', 'unheard', 'unready', 'probe fails', 'terminating', 'crashed', 'no pod'];

const exec = { exec: { command: ['true'] } };

/** A set that stands still, in any state, to see what the real planners make of it. */
export class Tableau {
  readonly members;
  readonly leader;
  readonly voters;
  readonly handsOver: boolean;
  readonly #isElectedByBaton: boolean;
  readonly #set;
  #outcome;

  constructor({
    members,
    leaderAt,
    strategy,
    durability,
    hasRoles = true,
    hasLeader = true,
    handsOver = true,
    changesMembers,
  }) {
    const isLed = hasRoles && hasLeader;
    this.#isElectedByBaton = durability !== undefined;
    this.handsOver = isLed && handsOver;
    this.members = members.map((member, index) => ({
      ...member,
      name: `s-${index}`,
      role:
        isLed && index === leaderAt % members.length
          ? 'primary'
          : durability
            ? 'reader'
            : hasRoles
              ? member.role
              : undefined,
      // A built-in driver that Baton elects with has no probe but the engine itself.
      serves: !['terminating', 'crashed', 'no pod', durability && 'probe fails'].includes(member.health),
    }));
    this.leader = this.members.find(({ role }) => role === 'primary');
    const voting = this.members.filter(({ role }) => role !== 'observer');
    this.voters = voting.length > 0 ? voting : this.members;

    const actions = {
      ...(hasRoles && { roleProbe: exec }),
      ...(this.handsOver && { switchover: exec }),
      ...(changesMembers && { memberList: exec, memberJoin: exec, memberLeave: exec }),
    };
    const roles = ROLES.filter(({ leader }) => hasRoles && (hasLeader || !leader));
    const spec = {
      ...(durability ? { driver: 'postgres', durability } : { roles, actions }),
      replicas: members.filter(({ isWanted }) => isWanted).length,
      retire: this.members.filter(({ isWanted }) => !isWanted).map(({ name }) => name),
      template: { spec: { containers: [{ name: 'engine', command: ['engine'] }] } },
      update: { strategy },
    };
    const chosen = this.members.filter((one) => one.wasChosen && one.isOutdated && one.health === 'healthy');
    const replacing = chosen.length > 0 ? chosen.map(({ name }) => ({ member: name, podUid: name })) : undefined;
    const status = { hasBeenReady: true, servedEpoch: 2, replacing, ...this.#ledger(durability) };
    this.#set = { metadata: { name: 's', namespace: 'ns', uid: 'u', generation: 1 }, spec, status };
  }

  /** Plans again and again, with status written and time passing, until a pod or a member would be touched. */
  play() {
    return (this.#outcome ??= this.#play());
  }

  /** What the planners see at first, once the spec is edited like this. */
  snapshot(edit = {}) {
    return this.#snapshot({ ...this.#set, spec: { ...this.#set.spec, ...edit } });
  }

  #play() {
    let set = this.#set;
    let starts;
    const outcome = { restarted: [], deleted: [], removed: [], successor: undefined };
    for (let pass = 0; pass < 8; pass++) {
      const timers = new Timers(starts, pass * 1200);
      starts = timers.starts;
      const snapshot = this.#snapshot(set);
      const lane = (this.#isElectedByBaton ? planLeadership : planRoster)(snapshot, timers, 'new');
      const effects = [
        ...lane.effects,
        ...planMembers(snapshot, timers, { installation: { agentImage: 'a' }, refusals: [] }),
      ];
      for (const { kind, verb, object } of effects) {
        if (kind.kind !== 'Pod' || !['evict', 'delete'].includes(verb)) continue;
        outcome.restarted.push(object.metadata.name);
        if (verb === 'delete') outcome.deleted.push(object.metadata.name);
      }
      // Of two writes of one status, only the first succeeds.
      set = effects.find(({ verb }) => verb === 'writeStatus')?.object ?? set;
      const { record, roster } = set.status;
      const { action, target } = roster?.task ?? {};
      const stays = (name) =>
        record ? record.members.includes(name) : name in roster.seats && !(action === 'memberLeave' && name === target);
      // A leader that writes alone for a while has not removed its followers.
      outcome.removed = this.members.filter(({ name, isWanted }) => !isWanted && !stays(name)).map(({ name }) => name);
      outcome.successor =
        action === 'switchover' ? target : record?.change.kind === 'Handover' ? record.change.to : undefined;
      const touchesHealthy = this.members.some(
        ({ name, health }) => health === 'healthy' && outcome.restarted.includes(name),
      );
      if (touchesHealthy || outcome.removed.length > 0 || outcome.successor || (record && !record.leader)) break;
    }
    return outcome;
  }

  #ledger(durability) {
    const names = this.members.map(({ name }) => name);
    const common = { format: 1, datasetId: 'd', serial: 5, leader: this.leader?.name };
    if (!durability) {
      const seat = ({ name, role }) => [
        name,
        { volumeId: name, isFounder: true, isJoining: false, isVoter: role !== 'observer' },
      ];
      return { roster: { ...common, founders: names, seats: Object.fromEntries(this.members.map(seat)) } };
    }
    const copies = durability === 'Async' ? 1 : (names.length >> 1) + 1;
    const change = { kind: 'ColdStart', from: this.leader.name, at: new Date(0).toISOString(), streak: 1 };
    const volumes = Object.fromEntries(names.map((name) => [name, name]));
    return { record: { ...common, epoch: 2, members: names, copies, earlier: [], volumes, lineage: [], change } };
  }

  #observation(member, { record, roster }) {
    const { name, health, role } = member;
    if (health === 'unheard' || health === 'no pod') return undefined;
    const answers = health !== 'crashed' && health !== 'probe fails';
    const common = {
      volumeId: name,
      data: 'intact',
      engine: health === 'crashed' ? 'crashed' : answers || roster ? 'up' : 'hung',
      ready: answers,
      leaving: health === 'terminating',
      prepared: true,
      generation: 1,
    };
    if (roster) {
      const peers = this.members.map((one) => ({ name: one.name, isVoter: one.role !== 'observer' }));
      const lists = answers && this.#set.spec.actions.memberList;
      const state = health === 'crashed' ? 'changing' : 'running';
      return {
        ...common,
        roster,
        state,
        hasServed: health !== 'crashed',
        role: answers ? role : undefined,
        peers: lists ? peers : undefined,
      };
    }
    const isLeader = member === this.leader;
    const followers = this.members.filter((one) => isLeader && one !== member && one.serves).map((one) => one.name);
    const state = health === 'crashed' ? 'changing' : isLeader ? 'leader' : 'follower';
    const streaming = !isLeader && member.serves && (this.leader.serves || this.leader.health === 'terminating');
    return {
      ...common,
      record,
      state,
      streaming,
      followers,
      closeFollowers: followers,
      confirmedSerial: record.serial,
    };
  }

  #snapshot(set) {
    const updateRevision = revisionOf(set.spec);
    const view = (member) => {
      const { name, health, isWanted, isOutdated } = member;
      const pod = {
        metadata: { name, uid: name, labels: { [LABEL.revision]: isOutdated ? 'old' : updateRevision } },
        spec: {},
        status: { conditions: [{ type: 'Ready', status: health === 'healthy' ? 'True' : 'False' }] },
      };
      const contact = { unheard: 'silent', 'no pod': 'absent' }[health] ?? 'heard';
      const observation = this.#observation(member, set.status);
      return { name, isWanted, claims: [], pod: health === 'no pod' ? undefined : pod, contact, observation };
    };
    return {
      set,
      regime: this.#isElectedByBaton ? byRecord : byRoster,
      record: set.status.record,
      roster: set.status.roster,
      policy: policyOf(set),
      dependents: [],
      updateRevision,
      members: this.members.toSorted((a, b) => b.isWanted - a.isWanted).map(view),
      orphans: [],
      services: [],
      serviceNamed: () => undefined,
      operations: [],
      requests: [],
      date: new Date(1e9),
    };
  }
}
