import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DriverContext, EngineExited } from '../../agent/driver.ts';
import { keepPassword, latestPassword } from '../../agent/password-file.ts';
import type { PeerDriver, RoleReport } from '../../agent/peer/driver.ts';
import { ROLE } from '../../api/drivers.ts';
import type { Task } from '../../api/roster.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { messageOf } from '../../base/logger.ts';
import type { Assignment, Peer } from '../../protocol/messages.ts';
import { acceptsPassword, enableAuthentication, ensurePassword, requiresAuthentication } from './accounts.ts';
import { openAdminDoor } from './admin-door.ts';
import type { Launch, Origin } from './flags.ts';
import type { Gateway, Status } from './gateway.ts';
import { askForPeers, peersToJoin } from './joining.ts';
import { correctOwnUrl, nameOf, perform } from './membership.ts';
import { peerUrl } from './names.ts';
import { askOldMember } from './old-member.ts';
import { Server } from './server.ts';

const POLL_MS = 250;
const PASSWORD_MS = 15_000;
const TOKEN_MS = 5000;

const leads = ({ header, leader }: Status): boolean => leader === header.member_id;

/**
 * etcd starts with authentication off, and only a quorum can turn it on. So a founder first runs closed to clients,
 * and is started again once it has seen authentication on. Later starts need no such care: etcd answers no client
 * until it has applied all that was committed before it started.
 */
export class EtcdDriver implements PeerDriver {
  readonly probeEveryMs = 250;
  readonly adoptsData: boolean;
  readonly #context: DriverContext;
  readonly #rekeyAdminDoor: () => void;
  #assignment: Assignment | undefined;
  #server: Server | undefined;
  #position: string | undefined;
  #onExit: (exit: EngineExited) => void = () => {};
  #onWait: (activity: string) => void = () => {};
  /** The password that this member, as the leader of that term, has put or is putting in force. */
  #enforced: { term: string; password: string } | undefined;
  #passwordChanges = Promise.resolve();
  #mayHaveOldUrl: boolean;

  constructor(context: DriverContext) {
    this.#context = context;
    this.adoptsData = this.#mayHaveOldUrl = context.isAdopted === true;
    this.#rekeyAdminDoor = openAdminDoor(context, async () =>
      this.#gateway().administratorToken(AbortSignal.timeout(TOKEN_MS)),
    );
  }

  onExit(listener: (exit: EngineExited) => void): void {
    this.#onExit = listener;
  }

  /** As etcd judges it. A start that failed leaves other files, which hold nothing. */
  async hasData(): Promise<boolean> {
    const log = join(this.#context.dataDirectory, 'member', 'wal');
    return existsSync(log) && readdirSync(log).some((name) => name.endsWith('.wal'));
  }

  assign(assignment: Assignment): void {
    this.#assignment = assignment;
    keepPassword(this.#context, assignment.password);
  }

  async start(signal: AbortSignal, onWait: (activity: string) => void): Promise<void> {
    this.#onWait = onWait;
    await this.stop();
    const unopened = join(this.#context.dataDirectory, 'baton-unopened');
    let origin = (await this.hasData()) ? undefined : await this.#origin(signal);
    if (origin?.state === 'new') {
      mkdirSync(this.#context.dataDirectory, { recursive: true });
      writeFileSync(unopened, '', { flush: true });
    }
    if (existsSync(unopened)) {
      await this.#runUntilSecured(origin, signal);
      rmSync(unopened);
      origin = undefined;
    }
    this.#launch({ origin, isOpenToClients: true }, (exit) => this.#onExit(exit), signal);
  }

  async refound(outer: AbortSignal, onWait: (activity: string) => void): Promise<void> {
    this.#onWait = onWait;
    await this.#runClosed(
      { origin: undefined, isRefounding: true },
      'founding the group anew',
      outer,
      async (gateway, signal) => {
        if (!leads(await gateway.status(signal))) throw new Error('etcd does not lead yet');
      },
    );
  }

  async probe(signal: AbortSignal): Promise<RoleReport> {
    const status = await this.#gateway()
      .status(signal)
      .catch((error: unknown) => {
        this.#position = undefined;
        throw error;
      });
    this.#position = status.raftIndex;
    if (status.leader === undefined) throw new Error('etcd has no leader: this member reaches too few voters');
    const term = status.raftTerm;
    if (status.isLearner) return { role: ROLE.learner, term };
    const { member, domain } = this.#context;
    if (this.#mayHaveOldUrl)
      await correctOwnUrl(this.#gateway(), status.header.member_id, peerUrl(member, domain), signal);
    this.#mayHaveOldUrl = false;
    if (!leads(status)) return { role: ROLE.follower, term, sourceWait: await this.#askForTheLead(status, signal) };
    this.#enforcePassword(term);
    return { role: ROLE.leader, term, sourceWait: undefined };
  }

  position(): string | undefined {
    return this.#server?.isRunning ? this.#position : undefined;
  }

  async asksFor(password: string, signal: AbortSignal): Promise<boolean> {
    return acceptsPassword(this.#gateway(), password, signal);
  }

  async confirmCaughtUp(signal: AbortSignal): Promise<void> {
    if (!(await this.#gateway().isHealthy(signal)))
      throw new Error("etcd's health check fails: this member is behind its leader, or has raised an alarm");
  }

  async listPeers(signal: AbortSignal): Promise<Peer[]> {
    const members = await this.#gateway().members(signal);
    return members
      .map((member) => ({ name: nameOf(member, this.#context.domain), isVoter: !member.isLearner }))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  async perform(action: Task['action'], target: string, signal: AbortSignal): Promise<string> {
    return perform(this.#gateway(), this.#context.domain, { action, target }, signal);
  }

  async takeKeyring(): Promise<boolean> {
    this.#rekeyAdminDoor();
    return !this.#server?.isRunning || this.#server.trustsKeyringOf(this.#context);
  }

  async stop(): Promise<void> {
    await this.#server?.stop();
  }

  /** Gives why a pod that is being adopted did not hand over, if it was to. */
  async #askForTheLead({ header }: Status, signal: AbortSignal): Promise<string | undefined> {
    const source = this.#assignment?.source;
    const transfer =
      source && askOldMember(source, 'maintenance/transfer-leadership', { targetID: header.member_id }, signal);
    return transfer?.then(() => undefined, messageOf);
  }

  #gateway(): Gateway {
    if (!this.#server?.isRunning) throw new Error('etcd is not running');
    return this.#server.gateway;
  }

  #launch(launch: Launch, onExit: (exit: EngineExited) => void, signal: AbortSignal): Server {
    signal.throwIfAborted();
    this.#server = new Server(this.#context, launch, onExit);
    return this.#server;
  }

  /** Waits, if this member is no founder, until the leader has added it. */
  async #origin(signal: AbortSignal): Promise<Origin> {
    const { member, domain } = this.#context;
    return this.#until('waiting to join', signal, async () => {
      if (!this.#assignment) throw new Error('no assignment has come');
      const { roster, peers: heard = [] } = this.#assignment;
      const token = roster.datasetId;
      if (roster.seats[member]?.isFounder)
        return { state: 'new', token, peers: roster.founders.map((name) => [name, peerUrl(name, domain)]) };
      if (roster.leader === undefined || !heard.some(({ name }) => name === member))
        throw new Error('the leader has not added this member');
      const peers = peersToJoin(this.#context, await askForPeers(this.#context, roster.leader, signal));
      if (!peers) throw new Error("the leader's member list has no unused place for this member");
      return { state: 'existing', token, peers };
    });
  }

  #runUntilSecured(origin: Origin | undefined, outer: AbortSignal): Promise<void> {
    const what = 'waiting for a quorum of the founders to turn authentication on';
    return this.#runClosed({ origin }, what, outer, async (gateway, signal) => {
      if (await requiresAuthentication(gateway, signal)) return;
      if (!leads(await gateway.status(signal))) throw new Error('the leader has yet to do so');
      await enableAuthentication(gateway, this.#firstPassword(), signal);
    });
  }

  /** Runs etcd, closed to clients, until the attempt succeeds. */
  async #runClosed(
    launch: Omit<Launch, 'isOpenToClients'>,
    what: string,
    outer: AbortSignal,
    attempt: (gateway: Gateway, signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const exited = new AbortController();
    const signal = AbortSignal.any([outer, exited.signal]);
    const server = this.#launch({ ...launch, isOpenToClients: false }, (exit) => exited.abort(exit), signal);
    try {
      await this.#until(what, signal, () => attempt(server.gateway, signal));
    } finally {
      await server.stop();
    }
  }

  /** In a set without credentials it is one that nobody knows. From then on etcd remembers it, with or without an operator. */
  #firstPassword(): string {
    return latestPassword(this.#context) ?? randomUUID();
  }

  /** Repeats the attempt until it succeeds, and says why it does not. */
  async #until<T>(what: string, signal: AbortSignal, attempt: () => Promise<T>): Promise<T> {
    for (; ; await sleep(systemClock, POLL_MS, signal)) {
      signal.throwIfAborted();
      try {
        return await attempt();
      } catch (error) {
        if (!signal.aborted) this.#onWait(`${what}: ${messageOf(error)}`);
      }
    }
  }

  /** Each leader does it anew, in case the one before had an older password. No probe waits for it. */
  #enforcePassword(term: string): void {
    const password = this.#assignment?.password;
    if (password === undefined || (this.#enforced?.term === term && this.#enforced.password === password)) return;
    this.#enforced = { term, password };
    this.#passwordChanges = this.#passwordChanges
      .then(() => ensurePassword(this.#gateway(), password, AbortSignal.timeout(PASSWORD_MS)))
      .catch((error: unknown) => {
        this.#context.log.warn({ error: messageOf(error) }, "cannot set the application's password");
        this.#enforced = undefined;
      });
  }
}
