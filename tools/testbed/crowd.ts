import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Census, CrowdJob } from '../ledger/crowd-process.ts';
import type { Program } from '../../src/check/program.ts';
import { startProgram } from './clients.ts';
import { waitFor } from '../../src/check/waiting.ts';

const CENSUS_MS = 60_000;

/** Many idle NATS clients on one of the lab's nodes, which reconnect as an application's would. */
export class Crowd {
  readonly #size: number;
  readonly #child: Program;
  readonly #answers: ReturnType<typeof createInterface>;
  readonly #ended: Promise<unknown>;

  constructor(node: number, job: CrowdJob) {
    this.#size = job.size;
    this.#child = startProgram(node, 'crowd-process.ts', job);
    this.#answers = createInterface(this.#child.stdout);
    this.#ended = once(this.#child, 'close');
  }

  /** Waits until a message reaches every client, and gives how often each has reconnected. */
  async untilConnected(): Promise<number[]> {
    let last: Census | undefined;
    const check = async (): Promise<number[] | undefined> => {
      last = await this.#census();
      return last.reached === this.#size ? last.reconnects : undefined;
    };
    const explain = (): string => `It reaches ${last?.reached}.`;
    return waitFor(`a message to reach all ${this.#size} clients`, check, { explain, timeoutMs: CENSUS_MS });
  }

  /** The journeys of those who reconnected more than once, to explain a failure. */
  async detours(): Promise<string[]> {
    const { reconnects, journeys } = await this.#census();
    return journeys.filter((_, index) => (reconnects[index] ?? 0) > 1).flat();
  }

  async stop(): Promise<void> {
    this.#child.stdin.end();
    await this.#ended;
  }

  async #census(): Promise<Census> {
    if (this.#child.exitCode !== null) throw new Error('The crowd crashed. Its error is printed above.');
    this.#child.stdin.write('\n');
    const [line] = (await once(this.#answers, 'line', { signal: AbortSignal.timeout(CENSUS_MS) })) as [string];
    return JSON.parse(line) as Census;
  }
}
