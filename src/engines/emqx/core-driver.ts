import type { DriverContext } from '../../agent/driver.ts';
import type { Configuration, RoleReport } from '../../agent/peer/driver.ts';
import type { Task } from '../../api/roster.ts';
import type { Colleague, ConfigDocument, Leave, Peer } from '../../protocol/messages.ts';
import { majorityOf } from '../../protocol/quorum.ts';
import { forgiving } from './api.ts';
import { Chore } from './chore.ts';
import { ClusterConfiguration } from './cluster-configuration.ts';
import { NEEDS_LICENCE } from './complaint.ts';
import { DurableStorage, vacate } from './durable-storage.ts';
import { licenceVariable } from './environment.ts';
import { setPassword } from './login.ts';
import { NodeNames, podNetwork } from './names.ts';
import { NodeDriver } from './node-driver.ts';
import { knownNodes, runningNodes } from './nodes.ts';
import type { Settings } from './settings.ts';
import { LICENCE_KEY, settingsOf, SINGLE_NODE_LICENCE } from './settings.ts';
import type { Tree } from './tree.ts';

/** A core also looks after what the cluster shares: its configuration, password, members and durable storage. */
export class EmqxCoreDriver extends NodeDriver {
  readonly #configuration: ClusterConfiguration;
  readonly #storage: DurableStorage;
  readonly #storageUpkeep: Chore;
  #password: string | undefined;

  constructor(context: DriverContext, network = podNetwork()) {
    const names = new NodeNames(context.domain, network);
    super(context, network, names, { node: names.ofCore(context.member), role: 'core' });
    this.#configuration = new ClusterConfiguration(context);
    this.#storage = new DurableStorage(this.node);
    this.#storageUpkeep = new Chore('place the replicas of durable storage', context.log);
  }

  override async probe(signal: AbortSignal): Promise<RoleReport> {
    const report = await super.probe(signal);
    const isStaying = (): boolean =>
      !this.assignment?.leave?.isForGood && !this.assignment?.roster.seats[this.context.member]?.wasAskedToLeave;
    this.#storageUpkeep.runIfDue(async () => this.#storage.keepUp(this.api, isStaying, signal));
    return report;
  }

  /** EMQX opens its API only once it has loaded its tables from the other cores. */
  confirmCaughtUp(signal: AbortSignal): Promise<void> {
    return this.confirmMembership(signal);
  }

  async listPeers(signal: AbortSignal): Promise<Peer[]> {
    const cores = (await knownNodes(this.api, signal)).flatMap((node) => this.names.coreIn(node) ?? []);
    return cores.toSorted().map((name) => ({ name, isVoter: true }));
  }

  async perform(action: Task['action'], target: string, signal: AbortSignal): Promise<string> {
    if (action !== 'memberLeave') throw new Error(`EMQX has no action ${action}`);
    const node = this.names.ofCore(target);
    await vacate(this.api, node, signal);
    const path = `/cluster/${node}/force_leave`;
    await this.api.send('DELETE', path, undefined, signal).catch(forgiving('node_not_in_cluster'));
    return '';
  }

  override async configure(signal: AbortSignal): Promise<Configuration> {
    const verdict = await super.configure(signal);
    const password = this.assignment?.password;
    if (password !== undefined && password !== this.#password) {
      this.#password = undefined;
      await setPassword(this.api, password, signal);
      this.#password = password;
    }
    return verdict;
  }

  async objectionTo({ isForGood, absent }: Leave, signal: AbortSignal): Promise<string | undefined> {
    if (isForGood) return this.#storage.objectionToRetiring(this.api, signal);
    const nodes = absent.map((member) => this.names.ofCore(member));
    return this.#storage.objectionToRestarting(this.api, nodes, signal);
  }

  /** Nobody will ever take the sessions of a cluster's only node, so waiting would only lengthen the outage. */
  override async drain(recipients: Colleague[], signal: AbortSignal): Promise<boolean> {
    const mayBeAlone = recipients.length === 0 && Object.keys(this.assignment?.roster.seats ?? {}).length === 1;
    return (mayBeAlone && (await runningNodes(this.api, signal)).length === 1) || super.drain(recipients, signal);
  }

  /** Before it has joined, and after it is expelled, a core is a cluster of its own, whose data will be dropped. */
  protected async confirmMembership(signal: AbortSignal): Promise<void> {
    const fellows = this.#fellows().map((member) => this.names.ofCore(member));
    const hasMost = (nodes: string[]): boolean =>
      fellows.filter((node) => nodes.includes(node)).length >= majorityOf(fellows.length);
    if (!hasMost(await runningNodes(this.api, signal)) && !hasMost(await knownNodes(this.api, signal)))
      throw new Error('EMQX is not in one cluster with most of the other cores');
  }

  protected settingsOf(documents: ConfigDocument[]): Settings {
    return settingsOf(documents, this.assignment?.parameters);
  }

  /** Without a licence each core would run as a cluster of its own. */
  protected prepareStart(): Record<string, string> {
    this.#password = undefined;
    const licence = this.#configuration.prepareStart(this.#liveAtStart());
    if (licence === SINGLE_NODE_LICENCE && this.#fellows().length > 1) {
      const stray = this.assignment?.documents?.find(({ key }) => key !== LICENCE_KEY && /^licen[cs]e/i.test(key));
      throw new Error(NEEDS_LICENCE + (stray ? `. Secret ${stray.secret} has ${stray.key} instead` : ''));
    }
    return licenceVariable(this.context, licence);
  }

  protected applyLive(live: Tree, signal: AbortSignal): Promise<void> {
    return this.#configuration.apply(this.api, live, signal);
  }

  /** A document that is refused does not hide the licence beside it. */
  #liveAtStart(): Tree {
    const documents = this.assignment?.documents ?? [];
    try {
      return settingsOf(documents).live;
    } catch {
      return settingsOf(documents.filter(({ key }) => key === LICENCE_KEY)).live;
    }
  }

  /** This member, and the others that are neither coming nor going. */
  #fellows(): string[] {
    const settled = Object.entries(this.assignment?.roster.seats ?? {}).filter(
      ([, { isJoining, wasAskedToLeave }]) => !isJoining && !wasAskedToLeave,
    );
    return [...new Set([this.context.member, ...settled.map(([name]) => name)])];
  }
}
