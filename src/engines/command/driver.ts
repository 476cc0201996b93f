import { once } from 'node:events';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import type { DriverContext } from '../../agent/driver.ts';
import { EngineExited } from '../../agent/driver.ts';
import { ifThere } from '../../agent/files.ts';
import type { PeerDriver, RoleReport } from '../../agent/peer/driver.ts';
import type { ActionName } from '../../api/actions.ts';
import { timeoutMsOf } from '../../api/actions.ts';
import type { Task } from '../../api/roster.ts';
import type { Assignment, Colleague, Peer } from '../../protocol/messages.ts';
import { awaitContainer, executeIn } from './action-client.ts';
import { peersIn, roleIn } from './answers.ts';
import { EngineProcess } from './engine-process.ts';
import { excerptOf, lastLineOf, secretsOf } from './excerpt.ts';
import { execute } from './exec-action.ts';
import { call } from './http-action.ts';
import type { Outcome } from './outcome.ts';
import { isSameFailure } from './outcome.ts';
import type { Variables } from './variables.ts';
import {
  actionVariables,
  credentialVariables,
  LOOPBACK,
  memberVariables,
  mountedCredentials,
  parameterLines,
  parametersFile,
  recipientVariables,
  substitute,
} from './variables.ts';

const CONNECTS_WITHIN_MS = 5000;
const NO_ROLE: RoleReport = { role: undefined, term: undefined };

/** Runs any engine through the actions that its Engine or MemberSet declares. */
export class CommandDriver implements PeerDriver {
  /** Only the engine can tell whose data it is, and an init container may have put it there. */
  readonly adoptsData = true;
  readonly #context: DriverContext;
  /** The engine may still print a password that has been replaced. */
  readonly #secrets = new Set<string>();
  /** A probe that keeps failing keeps its first words, or each timestamp in them would rewrite status. */
  readonly #lastFailures = new Map<ActionName, Outcome>();
  #assignment: Assignment | undefined;
  #engine: EngineProcess | undefined;
  #recipients: Colleague[] = [];
  #onExit: (exit: EngineExited) => void = () => {};

  constructor(context: DriverContext) {
    this.#context = context;
  }

  get probeEveryMs(): number {
    return 1000 * (this.#assignment?.actions.roleProbe?.periodSeconds ?? 1);
  }

  onExit(listener: (exit: EngineExited) => void): void {
    this.#onExit = listener;
  }

  async hasData(): Promise<boolean> {
    return Boolean((await ifThere(readdir(this.#context.dataDirectory)))?.length);
  }

  assign(assignment: Assignment): void {
    this.#assignment = assignment;
  }

  async start(signal: AbortSignal): Promise<void> {
    const context = this.#context;
    await mkdir(context.dataDirectory, { recursive: true, mode: 0o700 });
    await writeFile(parametersFile(context), parameterLines(context));
    const { configure } = this.#assigned.actions;
    if (configure?.image) await awaitContainer(configure.image, context.runDirectory, signal);
    if (configure) await this.#run('configure', signal);
    const credentials = await this.#credentials();
    signal.throwIfAborted();
    if (this.#engine?.isRunning) return;
    const variables = memberVariables(context, this.#assigned);
    const command = context.command.map((argument) => substitute(argument, variables));
    this.#engine = new EngineProcess(command, { ...variables, ...credentials }, (how, output) => {
      const lastWords = lastLineOf(output, this.#secrets);
      this.#onExit(new EngineExited(`the engine ${how}${lastWords && `: "${lastWords}"`}`));
    });
  }

  async probe(signal: AbortSignal): Promise<RoleReport> {
    if (!this.#engine?.isRunning) throw new Error('the engine is not running');
    const { actions, roles } = this.#assigned;
    if (!actions.roleProbe) return this.#connect(signal).then(() => NO_ROLE);
    const { stdout } = await this.#run('roleProbe', signal);
    const names = roles.map(({ name }) => name);
    return names.length === 0 ? NO_ROLE : this.#accepted('roleProbe', roleIn(stdout, names), stdout);
  }

  async confirmCaughtUp(signal: AbortSignal): Promise<void> {
    if (this.#assigned.actions.logSync) await this.#run('logSync', signal);
  }

  async listPeers(signal: AbortSignal): Promise<Peer[] | undefined> {
    if (!this.#assigned.actions.memberList) return undefined;
    const { stdout } = await this.#run('memberList', signal);
    return this.#accepted('memberList', peersIn(stdout, this.#context.domain), stdout);
  }

  async perform(action: Task['action'], target: string, signal: AbortSignal): Promise<string> {
    return this.#excerpt(await this.#run(action, signal, target));
  }

  async drain(recipients: Colleague[], signal: AbortSignal): Promise<boolean> {
    this.#recipients = recipients;
    await this.#run('drain', signal);
    return true;
  }

  async undrain(signal: AbortSignal): Promise<void> {
    await this.#run('undrain', signal);
  }

  async takeKeyring(): Promise<boolean> {
    return !this.#engine?.isRunning;
  }

  async stop(): Promise<void> {
    await this.#engine?.stop();
  }

  get #assigned(): Assignment {
    if (!this.#assignment) throw new Error('the member has no assignment yet');
    return this.#assignment;
  }

  async #credentials(): Promise<Variables> {
    const mounted = await mountedCredentials(this.#context);
    const current = { ...mounted, password: this.#assigned.password ?? mounted.password };
    for (const secret of [mounted, current].flatMap(secretsOf)) this.#secrets.add(secret);
    return credentialVariables(current);
  }

  async #run(name: ActionName, signal: AbortSignal, target?: string): Promise<Outcome> {
    const credentials = await this.#credentials();
    signal.throwIfAborted();
    const outcome = await this.#attempt(
      name,
      { ...actionVariables(this.#context, this.#assigned, target), ...recipientVariables(this.#recipients) },
      credentials,
      signal,
    );
    signal.throwIfAborted();
    const last = this.#lastFailures.get(name);
    this.#lastFailures.delete(name);
    if (outcome.fault === undefined) return outcome;
    const told = last && target === undefined && isSameFailure(last, outcome) ? last : outcome;
    this.#lastFailures.set(name, told);
    const output = this.#excerpt(told);
    throw new Error(`${name} ${outcome.fault}${output && `: "${output}"`}`);
  }

  #attempt(name: ActionName, variables: Variables, credentials: Variables, signal: AbortSignal): Promise<Outcome> {
    const { actions } = this.#assigned;
    const { exec, http, image } = actions[name] ?? {};
    const env = { ...variables, ...credentials };
    const timeoutMs = timeoutMsOf(name, actions);
    if (http) return call(http, env, timeoutMs, signal);
    if (!exec) throw new Error(`${name} is not declared: add it to actions`);
    // Credentials are left out, or they would show in the list of processes, and could become shell source.
    const request = { command: exec.command.map((argument) => substitute(argument, variables)), env, timeoutMs };
    return image === undefined
      ? execute(request, signal)
      : executeIn(image, this.#context.runDirectory, request, signal);
  }

  #excerpt({ stdout, stderr }: Outcome): string {
    return excerptOf(`${stdout}\n${stderr}`, this.#secrets);
  }

  #accepted<T extends object>(name: ActionName, answer: T | string, stdout: string): T {
    if (typeof answer !== 'string') return answer;
    throw new Error(`${name} ${answer}, but printed "${excerptOf(stdout, this.#secrets)}"`);
  }

  async #connect(signal: AbortSignal): Promise<void> {
    const { port } = this.#context;
    if (port === 0) return;
    const socket = connect({ host: LOOPBACK, port, timeout: CONNECTS_WITHIN_MS });
    socket.on('timeout', () => socket.destroy(new Error('timed out')));
    try {
      await once(socket, 'connect', { signal });
    } catch {
      signal.throwIfAborted();
      throw new Error(`the engine accepts no connection on ${LOOPBACK}:${port}`);
    } finally {
      socket.destroy();
    }
  }
}
