import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { ClientJob } from '../ledger/client-process.ts';
import type { Entry } from '../ledger/ledger.ts';
import { startClient } from './clients.ts';
import { waitFor } from './waiting.ts';

/** A ledger client running on one of the lab's nodes. */
export class Writer {
  readonly entries: Entry[] = [];
  readonly #child: ChildProcess;
  readonly #ended: Promise<unknown>;

  constructor(node: number, job: Omit<ClientJob, 'task'>) {
    const child = startClient(node, { ...job, task: 'write' });
    createInterface(child.stdout).on('line', (line) => this.entries.push(JSON.parse(line) as Entry));
    this.#child = child;
    this.#ended = once(child, 'close');
  }

  /** Waits for a run of new acknowledgements, and gives the member that made the last, if the client can tell. */
  async untilWriting(accepts: (member: string | undefined) => boolean = () => true): Promise<string | undefined> {
    const from = this.entries.length;
    const latest = (): Entry | undefined => {
      if (this.#child.exitCode) throw new Error('The client crashed. Its error is printed above.');
      const fresh = this.entries
        .slice(from)
        .filter(({ outcome, member }) => outcome === 'acknowledged' && accepts(member));
      return fresh.length >= 20 ? fresh.at(-1) : undefined;
    };
    const explain = (): string => JSON.stringify(this.entries.at(-1));
    return (await waitFor('writes to be acknowledged', latest, { explain })).member;
  }

  async stop(): Promise<Entry[]> {
    this.#child.stdin?.end();
    await this.#ended;
    return this.entries;
  }
}
