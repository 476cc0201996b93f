/** Which peers Baton added. It is kept in Ceph, beside the peers, and is written before each is added. */
import { z } from 'zod';
import { parseJson } from '../../base/json.ts';
import type { Ceph } from './ceph.ts';

const FORMAT = 1;

const entry = z.object({ format: z.literal(FORMAT), secretName: z.string(), site: z.string() });
export type Entry = Omit<z.infer<typeof entry>, 'format'>;

export class Ledger {
  readonly #ceph: Ceph;
  readonly #prefix: string;
  readonly #signal: AbortSignal;
  /** An entry that cannot be read claims no peer. */
  #byPool: Promise<Map<string, Entry | undefined>> | undefined;

  constructor(ceph: Ceph, user: string, signal: AbortSignal) {
    this.#ceph = ceph;
    this.#prefix = `baton/rbd-mirror/${user}/`;
    this.#signal = signal;
  }

  async pools(): Promise<string[]> {
    return [...(await this.#entries()).keys()];
  }

  async get(pool: string): Promise<Entry | undefined> {
    return (await this.#entries()).get(pool);
  }

  async put(pool: string, { secretName, site }: Entry): Promise<void> {
    await this.#write('set', pool, { val: JSON.stringify({ format: FORMAT, secretName, site }) });
    (await this.#entries()).set(pool, { secretName, site });
  }

  async drop(pool: string): Promise<void> {
    await this.#write('rm', pool);
    (await this.#entries()).delete(pool);
  }

  /** For when another pod may have written. */
  forget(): void {
    this.#byPool = undefined;
  }

  #entries(): Promise<Map<string, Entry | undefined>> {
    const command = { prefix: 'config-key dump', key: this.#prefix };
    const poolOf = (key: string): string => decodeURIComponent(key.slice(this.#prefix.length));
    return (this.#byPool ??= this.#orForget(
      this.#ceph
        .ask(z.record(z.string(), z.string()), command, { signal: this.#signal })
        .then((all) => new Map(Object.entries(all).map(([key, text]) => [poolOf(key), parseJson(entry, text)]))),
    ));
  }

  #write(verb: string, pool: string, value?: { val: string }): Promise<string> {
    const command = { prefix: `config-key ${verb}`, key: this.#prefix + encodeURIComponent(pool), ...value };
    return this.#orForget(this.#ceph.tell(command, { signal: this.#signal }));
  }

  #orForget<T>(call: Promise<T>): Promise<T> {
    return call.catch((error: unknown) => {
      this.forget();
      throw error;
    });
  }
}
