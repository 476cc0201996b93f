import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { DriverContext, EngineExited } from '../../agent/driver.ts';
import type { Configuration, PeerDriver, RoleReport } from '../../agent/peer/driver.ts';
import type { Task } from '../../api/roster.ts';
import type { Listener } from '../../api/tiers.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { isSameJson } from '../../base/json.ts';
import type { Assignment, Colleague, ConfigDocument, Peer, Rebalance } from '../../protocol/messages.ts';
import type { Load } from '../../protocol/replication.ts';
import { Api } from './api.ts';
import { Chore } from './chore.ts';
import { valuesIn } from './complaint.ts';
import type { Identity } from './environment.ts';
import { apiKeyOf, environmentOf, ownSecrets } from './environment.ts';
import { Evacuation, paceOf } from './evacuation.ts';
import { readListeners } from './listeners.ts';
import { acceptsPassword } from './login.ts';
import type { Network, NodeNames } from './names.ts';
import { loadOf } from './nodes.ts';
import { rebalance } from './rebalance.ts';
import type { Launch } from './server.ts';
import { checkLaunch, Server } from './server.ts';
import type { Settings } from './settings.ts';
import { Rejection } from './settings.ts';
import { Startup } from './startup.ts';
import type { Tree, Value } from './tree.ts';

const POLL_MS = 250;

/** For `catch`. */
function asRejection(error: unknown): Rejection {
  if (error instanceof Rejection) return error;
  throw error;
}

/** What cores and replicants have in common: one EMQX node, its own settings, and its sessions. */
export abstract class NodeDriver implements PeerDriver {
  readonly probeEveryMs = 1000;
  readonly adoptsData = false;
  protected readonly context: DriverContext;
  protected readonly names: NodeNames;
  protected readonly node: string;
  protected assignment: Assignment | undefined;
  readonly #network: Network;
  readonly #identity: Identity;
  readonly #evacuation: Evacuation;
  readonly #startup: Startup;
  readonly #listenerReading: Chore;
  #server: Server | undefined;
  #judged: { asked: unknown; rejection: string | undefined } | undefined;
  #listeners: Listener[] | undefined;
  #load: Load | undefined;
  #onExit: (exit: EngineExited) => void = () => {};

  constructor(context: DriverContext, network: Network, names: NodeNames, own: Omit<Identity, 'discovery'>) {
    this.context = context;
    this.names = names;
    this.node = own.node;
    this.#network = network;
    this.#identity = { ...own, discovery: names.discovery };
    this.#evacuation = new Evacuation(own.node, context.dataDirectory);
    this.#startup = new Startup(context.dataDirectory);
    this.#listenerReading = new Chore('read the listeners', context.log);
  }

  abstract confirmCaughtUp(signal: AbortSignal): Promise<void>;
  abstract listPeers(signal: AbortSignal): Promise<Peer[] | undefined>;
  abstract perform(action: Task['action'], target: string, signal: AbortSignal): Promise<string>;
  /** Fails unless the node is part of the cluster that it is meant for. */
  protected abstract confirmMembership(signal: AbortSignal): Promise<void>;
  protected abstract settingsOf(documents: ConfigDocument[]): Settings;
  /** Gives the variables that only this kind of node needs. */
  protected abstract prepareStart(): Record<string, string>;
  protected abstract applyLive(live: Tree, signal: AbortSignal): Promise<void>;

  onExit(listener: (exit: EngineExited) => void): void {
    this.#onExit = listener;
  }

  async hasData(): Promise<boolean> {
    return existsSync(join(this.context.dataDirectory, 'mnesia'));
  }

  assign(assignment: Assignment): void {
    this.assignment = assignment;
  }

  async start(signal: AbortSignal, onWait: (activity: string) => void): Promise<void> {
    await this.stop();
    const last = (await this.hasData()) ? this.#startup.wanted : undefined;
    this.#startup.propose(last ? await this.#laterStartup(last, signal) : await this.#firstStartup(signal, onWait));
    this.#evacuation.dropOwnBeforeStart();
    const launch = this.#launchWith(this.#startup.begin(), this.prepareStart());
    signal.throwIfAborted();
    this.#judged = undefined;
    const api = new Api(this.#network.loopback, apiKeyOf(this.context));
    this.#server = new Server(launch, api, (exit) => {
      this.#startup.noteExit(exit.message);
      this.#onExit(exit);
    });
  }

  async probe(signal: AbortSignal): Promise<RoleReport> {
    try {
      this.#load = await loadOf(this.api, this.node, signal);
    } catch (error) {
      this.#load = undefined;
      throw error;
    }
    await this.confirmMembership(signal);
    this.#startup.confirmBoot();
    const refusal = await this.#evacuation.refusal(this.api, signal);
    this.#listenerReading.runIfDue(() => this.#readListeners(signal));
    return { role: undefined, term: undefined, listeners: this.#listeners, refusal };
  }

  load(): Load | undefined {
    return this.#server?.life.aborted === false ? this.#load : undefined;
  }

  asksFor(password: string, signal: AbortSignal): Promise<boolean> {
    return acceptsPassword({ host: this.#network.loopback, port: this.context.port }, password, signal);
  }

  /** Without the documents nothing changes: EMQX keeps what it last took. */
  async configure(signal: AbortSignal): Promise<Configuration> {
    const { documents, parameters } = this.assignment ?? {};
    const asked = [documents, parameters];
    if (documents && !isSameJson(asked, this.#judged?.asked)) {
      this.#judged = undefined;
      const rejection = await this.#apply(documents, signal).then(() => undefined, asRejection);
      this.#judged = { asked, rejection: rejection?.message };
      // The chore reads them again in a moment.
      await this.#readListeners(signal).catch(() => {});
    }
    return { rejection: this.#judged?.rejection, needsRestart: this.#startup.needsRestart };
  }

  async drain(recipients: Colleague[], signal: AbortSignal): Promise<boolean> {
    const nodes = recipients.map((one) => this.names.of(one)).filter((node) => node !== this.node);
    return this.#evacuation.advance(this.api, nodes, paceOf(this.assignment?.parameters), signal);
  }

  async undrain(signal: AbortSignal): Promise<void> {
    if (this.#evacuation.isOwn) await this.#evacuation.undo(this.api, signal);
  }

  async rebalance({ settings, among }: Rebalance, signal: AbortSignal): Promise<string> {
    const { api, life } = this.#running();
    const nodes = among.map((one) => this.names.of(one));
    return rebalance(api, { coordinator: this.node, nodes, settings }, life, signal);
  }

  async stop(): Promise<void> {
    await this.#server?.stop();
  }

  protected get api(): Api {
    return this.#running().api;
  }

  #running(): Server {
    if (this.#server?.life.aborted !== false) throw new Error('EMQX is not running');
    return this.#server;
  }

  async #readListeners(signal: AbortSignal): Promise<void> {
    this.#listeners = await readListeners(this.api, signal);
  }

  #launchWith(startup: Tree, extra: Record<string, string> = {}): Launch {
    const env = { ...environmentOf(this.context, this.#identity, startup), ...extra };
    const own = ownSecrets(this.context);
    const secrets = (): Value => {
      const { documents = [], password = '' } = this.assignment ?? {};
      return [own, startup, password, documents.map(({ text }) => valuesIn(text))];
    };
    return { command: this.context.command, env, secrets };
  }

  async #checked(documents: ConfigDocument[], signal: AbortSignal): Promise<Settings> {
    const settings = this.settingsOf(documents);
    const objection = this.#startup.objectionTo(settings.startup);
    if (objection !== undefined) throw new Rejection(`at its start, ${objection}`);
    if (!isSameJson(settings.startup, this.#startup.wanted ?? {}))
      await checkLaunch(this.#launchWith(settings.startup), signal);
    return settings;
  }

  /** Neither half is taken unless both are good. */
  async #apply(documents: ConfigDocument[], signal: AbortSignal): Promise<void> {
    const { startup, live } = await this.#checked(documents, signal);
    await this.applyLive(live, signal);
    this.#startup.propose(startup);
  }

  /** While EMQX does not start, no call of `configure` can bring it better settings. */
  async #laterStartup(last: Tree, signal: AbortSignal): Promise<Tree> {
    const documents = this.assignment?.documents;
    const diedUnconfigured = this.#server !== undefined && this.#judged === undefined;
    if (!documents || !diedUnconfigured) return last;
    const settings = await this.#checked(documents, signal).catch(asRejection);
    return settings instanceof Rejection ? last : settings.startup;
  }

  /** A new node has no earlier settings. It can do without refused ones, unless they say how sessions are stored. */
  async #firstStartup(signal: AbortSignal, onWait: (activity: string) => void): Promise<Tree> {
    while (!this.assignment?.documents) {
      onWait('waiting for the Secrets in configFrom');
      await sleep(systemClock, POLL_MS, signal);
      signal.throwIfAborted();
    }
    const { documents } = this.assignment;
    const settings = await this.#checked(documents, signal).catch(asRejection);
    if (!(settings instanceof Rejection)) return settings.startup;
    if (documents.some(({ text }) => /durable_(sessions|storage)/.test(text)))
      throw new Error(`a new member cannot start until the configuration is repaired: ${settings.message}`);
    return {};
  }
}
