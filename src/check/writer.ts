import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Entry } from './ledger.ts';
import type { Program } from './program.ts';
import { waitFor } from './waiting.ts';

/** A client that is writing, and what has become of its writes. */
export class Writer {
  readonly entries: Entry[] = [];
  readonly #child: Program;
  readonly #ended: Promise<unknown>;

  constructor(child: Program) {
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
    this.#child.stdin.end();
    await this.#ended;
    return this.entries;
  }
}
