import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Driver } from '../../../../src/agent/driver.ts';
import { EngineExited } from '../../../../src/agent/driver.ts';
import type { Pod } from '../../../../src/kube/objects.ts';
import { PATH } from '../../../../src/protocol/pod-layout.ts';
import { inLab } from '../../../../tools/lab/lab.ts';
import { HOST_PROGRAM } from './pods.ts';
import type { Reply } from './wire.ts';
import { decode, encode } from './wire.ts';

const NODE = [`${PATH.programs}/lib/ld.so`, '--library-path', `${PATH.programs}/lib`, `${PATH.programs}/node`];
const LIFETIME_MS = 120_000;

/** One run of the host program in a pod, reached through `kubectl exec`. */
export class RemoteHost {
  /** What the driver and the engine have logged. */
  log = '';
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #closed: Promise<void>;
  readonly #pending = new Map<number, { resolve: (value: unknown) => void; reject: (error: Error) => void }>();
  #calls = 0;
  #onExit: (exit: EngineExited) => void = () => {};

  constructor({ metadata: { name, namespace } }: Pod) {
    const { file, args, env } = inLab(['kubectl', 'exec', '-i', '-n', namespace, name, '--', ...NODE, HOST_PROGRAM]);
    this.#child = spawn(file, args, { env, timeout: LIFETIME_MS });
    this.#child.stderr.setEncoding('utf8').on('data', (chunk: string) => (this.log += chunk));
    createInterface(this.#child.stdout).on('line', (line) => this.#receive(decode<Reply>(line)));
    this.#closed = once(this.#child, 'close').then(() => {
      if (this.#child.exitCode === 0) return;
      for (const { reject } of this.#pending.values()) reject(new Error(`the host in ${name} ended: ${this.log}`));
    });
  }

  /** The host takes calls in order, so `requireAcknowledgers` precedes whatever is called after it. */
  get driver(): Driver {
    const local = { onExit: (listener) => (this.#onExit = listener) };
    return new Proxy(local, {
      get: (_, method: string) => local[method] ?? ((...args: unknown[]) => this.call(method, ...args)),
    }) as Driver;
  }

  call<T>(method: string, ...args: unknown[]): Promise<T> {
    const id = ++this.#calls;
    this.#child.stdin.write(encode({ id, method, args }));
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  end(): Promise<void> {
    this.#child.stdin.end();
    return this.#closed;
  }

  #receive(reply: Reply): void {
    if ('exit' in reply) return this.#onExit(new EngineExited(reply.exit));
    const { resolve, reject } = this.#pending.get(reply.id);
    this.#pending.delete(reply.id);
    if (reply.error === undefined) resolve(reply.value);
    else reject(new Error(reply.error));
  }
}
