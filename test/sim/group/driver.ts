import { EngineExited } from '../../../src/agent/driver.ts';
import type { PeerDriver } from '../../../src/agent/peer/driver.ts';
import { traitsOf } from '../../../src/api/drivers.ts';
import { sleep } from '../../../src/base/clock.ts';
import type { Assignment } from '../../../src/protocol/messages.ts';
import type { Sandbox } from '../world/kubelet.ts';
import type { Process } from '../world/process.ts';
import { never } from '../world/process.ts';
import type { Node } from './consensus.ts';
import type { GroupWorld } from './world.ts';

const ONE_WRITER = 'One writer';

/** The driver and the engine process of one member, with whatever actions the spec declares. */
export class GroupDriver implements PeerDriver {
  readonly probeEveryMs = 1000;
  readonly adoptsData = false;
  node: Node | undefined;
  readonly #world: GroupWorld;
  readonly #sandbox: Sandbox;
  readonly #process: Process;
  #assignment: Assignment;
  #onExit: (exit: EngineExited) => void = () => {};

  constructor(world: GroupWorld, sandbox: Sandbox, process: Process) {
    this.#world = world;
    this.#sandbox = sandbox;
    this.#process = process;
    process.onDeath(() => this.#halt());
  }

  onExit(listener) {
    this.#onExit = listener;
  }

  async hasData() {
    return this.#world.consensus.data.has(this.#sandbox.disk);
  }

  assign(assignment: Assignment) {
    this.#assignment = assignment;
  }

  async start(signal: AbortSignal) {
    const { consensus, stage } = this.#world;
    const { name, disk, cannotStart } = this.#sandbox;
    await this.#takes(stage.between(50, 1500), signal);
    if (cannotStart) throw new Error('the engine exited with 1');
    if (this.#world.lies.runsAlone === name) return;
    const data = consensus.data.get(disk) ?? (await this.#firstData(signal));
    consensus.data.set(disk, data);
    const onRemoved = () => this.crash('it has been removed from the group');
    const lagsUntil = stage.clock.now() + stage.between(0, 2000);
    this.node = {
      name,
      disk,
      data,
      isFrozen: false,
      heardAt: -Infinity,
      term: 0,
      believesItLeads: false,
      lagsUntil,
      onRemoved,
    };
    consensus.nodes.set(name, this.node);
  }

  crash(why: string) {
    if (!this.node) return;
    this.#halt();
    this.#process.deliver(() => this.#onExit(new EngineExited(why)));
  }

  async probe(signal: AbortSignal) {
    const { consensus, lies } = this.#world;
    if (this.node?.isFrozen) await this.#takes(2000, signal);
    const { node } = this;
    this.#checkImage('roleProbe');
    if (lies.roleProbe) throw new Error('roleProbe printed "garbage"');
    if (!this.#can('roleProbe') && node && !node.isFrozen) return { role: undefined, term: undefined };
    if (lies.runsAlone === this.#sandbox.name) return { role: 'follower', term: undefined };
    if (!consensus.serves(node)) throw new Error('roleProbe failed: no leader');
    const isVoter = consensus.members.get(node.name)?.isVoter;
    const role = node.believesItLeads ? 'leader' : isVoter ? 'follower' : 'learner';
    return { role, term: String(node.term), ...lies.reports?.[node.name] };
  }

  async confirmCaughtUp(signal: AbortSignal) {
    if (this.#world.lies.logSyncHangsOn === this.#sandbox.name) await this.#takes(30_000, signal);
    const isBehind = !this.node || this.node.data.applied < this.#world.consensus.committed - 2;
    if (isBehind && this.#can('logSync') && this.#world.lies.runsAlone !== this.#sandbox.name)
      throw new Error('logSync failed: it is behind');
  }

  async listPeers() {
    if (!this.#can('memberList')) return undefined;
    if (this.#world.lies.memberList) throw new Error('memberList printed "garbage"');
    return [...this.#world.consensus.members].map(([name, { isVoter }]) => ({ name, isVoter }));
  }

  async perform(action, target: string, signal: AbortSignal) {
    const { consensus, stage, lies, conduct } = this.#world;
    if (!this.#process.survivesStep()) return never<string>();
    this.#checkImage(action);
    conduct.onAction(action, this.#sandbox.name, target);
    // An action that was given up on may land all the same.
    await sleep(this.#process, stage.between(20, lies.isSlow ? 8000 : 300));
    if (lies[action] === 'hangs') return never<string>();
    if (lies[action] === 'fails') throw new Error(`${action} exited with 3: out of luck`);
    if (lies[action] === 'pretends') return 'all done';
    if (!consensus.serves(this.node) || !consensus.hasQuorum(consensus.leader)) throw new Error('no leader');
    const [member, node] = [consensus.members.get(target), consensus.nodes.get(target)];
    if (action === 'switchover' && this.node === consensus.leader && consensus.hasQuorum(node)) consensus.elect(node);
    // As etcd's strict check does.
    const isStrict = this.#world.spec.driver !== undefined && action === 'memberJoin' && !member;
    if (isStrict && !consensus.voters.every((voter) => consensus.serves(consensus.nodes.get(voter))))
      throw new Error('unhealthy cluster');
    if (action === 'memberJoin' && !member)
      consensus.change(this.#can('promote') ? 'add learner' : 'add voter', target);
    if (action === 'promote' && member?.isVoter === false && consensus.serves(node))
      consensus.change('promote', target);
    if (action === 'memberLeave' && member) consensus.change('remove', target);
    signal.throwIfAborted();
    return this.#process.survivesStep() ? '' : never<string>();
  }

  async stop() {
    this.#halt();
  }

  async #firstData(signal: AbortSignal) {
    const { consensus, stage } = this.#world;
    const { name } = this.#sandbox;
    const { datasetId, founders, seats } = this.#assignment.roster;
    if (consensus.datasetId === undefined) for (const founder of founders) consensus.change('add voter', founder);
    if ((consensus.datasetId ??= datasetId) !== datasetId) stage.violate(ONE_WRITER, `${name} founds a second group`);
    if (!this.#can('memberJoin') && !consensus.members.has(name)) consensus.change('add voter', name);
    // Only a built-in driver waits for the operator's copy of the list.
    const isTold = () => !this.#world.spec.driver || this.#assignment.peers?.some((peer) => peer.name === name);
    const isListed = () => isTold() && consensus.members.has(name);
    while (!seats[name].isFounder && this.#can('memberJoin') && !isListed()) await this.#takes(200, signal);
    const member = consensus.members.get(name);
    if (!member) throw new Error('it is not a member');
    if (member.hasRun && this.#can('memberLeave')) stage.violate(ONE_WRITER, `${name} votes again with an empty disk`);
    member.hasRun = true;
    return { id: member.id, applied: 0 };
  }

  #checkImage(action) {
    const image = this.#assignment.actions[action]?.image;
    if (image && !this.#sandbox.actionImages.includes(image)) throw new Error(`this pod has no container of ${image}`);
  }

  #can(action) {
    return traitsOf(this.#world.spec).actions.includes(action);
  }

  async #takes(delayMs: number, signal: AbortSignal) {
    await sleep(this.#process, delayMs, signal);
    signal.throwIfAborted();
  }

  #halt() {
    const { nodes } = this.#world.consensus;
    if (this.node && nodes.get(this.node.name) === this.node) nodes.delete(this.node.name);
    this.node = undefined;
  }
}
