import { chmodSync, mkdirSync } from 'node:fs';
import { z } from 'zod';
import { Child, memoryHint, wasKilled } from '../../agent/child.ts';
import type { DriverContext } from '../../agent/driver.ts';
import { EngineExited } from '../../agent/driver.ts';
import { memberCredentials } from '../../agent/keyring.ts';
import { parseJson } from '../../base/json.ts';
import type { Launch } from './flags.ts';
import { flagsOf } from './flags.ts';
import { Gateway } from './gateway.ts';
import { LOCAL_PORT } from './names.ts';
import { installTokenKey } from './tokens.ts';

/** A leader that is stopped first spends up to 7 s on passing its leadership on. */
const STOP_MS = 10_000;

const authoritiesOf = ({ keyringDirectory }: DriverContext): string[] =>
  memberCredentials(keyringDirectory)
    .ca.toString()
    .match(/-----BEGIN[^]+?-----END/g) ?? [];

/** One run of the etcd process. */
export class Server {
  readonly gateway: Gateway;
  readonly #child: Child;
  readonly #authorities: string[];
  #isStopping = false;

  constructor(context: DriverContext, launch: Launch, onExit: (exit: EngineExited) => void) {
    mkdirSync(context.dataDirectory, { recursive: true });
    // The kubelet may have opened the directory to the pod's group.
    chmodSync(context.dataDirectory, 0o700);
    this.gateway = new Gateway(LOCAL_PORT, installTokenKey(context));
    this.#authorities = authoritiesOf(context);
    const child = new Child([...context.command, ...flagsOf(context, launch)], { isLogged: true });
    this.#child = child;
    void Promise.all([child.exited, child.closed]).then(([how]) => {
      this.gateway.close();
      if (!this.#isStopping) onExit(new EngineExited(`etcd ${how}${causeIn(child.output, how)}`));
    });
  }

  get isRunning(): boolean {
    return this.#child.isRunning;
  }

  /** etcd reads its certificates at every handshake, and its authorities only as it starts. */
  trustsKeyringOf(context: DriverContext): boolean {
    return authoritiesOf(context).every((authority) => this.#authorities.includes(authority));
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    this.gateway.close();
    if (this.isRunning) this.#child.signal('SIGTERM');
    await this.#child.exitOrKill(STOP_MS);
  }
}

const logLine = z.object({ level: z.string(), msg: z.string(), error: z.string().optional() });

function causeInLine(line: string): string | undefined {
  if (/^(panic: |flag provided but not defined|invalid value )/.test(line)) return line;
  const entry = parseJson(logLine, line);
  if (!entry) return undefined;
  const { level, msg, error } = entry;
  const isCause = ['fatal', 'panic'].includes(level) || msg === 'failed to verify flags';
  return isCause ? (error ?? msg) : undefined;
}

/** Without times or stack traces, so that the same failure reads the same each time. */
export function causeIn(log: string, how: string): string {
  if (wasKilled(how)) return memoryHint(how);
  if (how === 'exited with 0') return ', as it does once it has been removed from its group';
  const cause = log.split('\n').map(causeInLine).find(Boolean);
  return cause === undefined ? '' : `: ${cause}`;
}
