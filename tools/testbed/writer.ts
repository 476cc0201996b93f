import type { ChildProcess } from 'node:child_process';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onNode } from '../lab/lab.ts';
import type { Entry } from '../ledger/ledger.ts';
import type { WriterJob } from '../ledger/postgres-writer.ts';
import { waitFor } from './waiting.ts';

const PROGRAM = fileURLToPath(new URL('../ledger/postgres-writer.ts', import.meta.url));

/** A ledger client running on one of the lab's nodes. */
export class Writer {
  readonly entries: Entry[] = [];
  readonly #child: ChildProcess;
  readonly #ended: Promise<unknown>;

  constructor(node: number, job: WriterJob) {
    const { file, args, env } = onNode(node, [process.execPath, `--import=${import.meta.resolve('tsx')}`, PROGRAM]);
    const child = spawn(file, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
    child.stdin.on('error', () => {}).write(`${JSON.stringify(job)}\n`);
    createInterface(child.stdout).on('line', (line) => this.entries.push(JSON.parse(line) as Entry));
    this.#child = child;
    this.#ended = once(child, 'close');
  }

  /** Waits for a run of new acknowledgements, and gives the member that made the last. */
  async untilWriting(accepts: (member: string) => boolean = () => true): Promise<string> {
    const from = this.entries.length;
    const latest = (): string | undefined => {
      const fresh = this.entries.slice(from).filter(({ member }) => member !== undefined && accepts(member));
      return fresh.length >= 20 ? fresh.at(-1)?.member : undefined;
    };
    return waitFor('writes to be acknowledged', latest, { explain: () => JSON.stringify(this.entries.at(-1)) });
  }

  async stop(): Promise<Entry[]> {
    this.#child.stdin?.end();
    await this.#ended;
    return this.entries;
  }
}
