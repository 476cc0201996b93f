import type { Random } from '../base/random.ts';
import { randomId } from '../base/random.ts';
import type { Driver } from './driver.ts';
import type { StateStore, StoredState } from './state.ts';
import { STATE_FORMAT } from './state.ts';

/** The stored state. `state` shows a change only once it is durable. */
export class Volume {
  readonly #store: StateStore;
  #state: StoredState;
  readonly #listeners: (() => void)[] = [];
  #saving: Promise<unknown> = Promise.resolve();

  private constructor(store: StateStore, state: StoredState) {
    this.#store = store;
    this.#state = state;
  }

  static async load(store: StateStore, random: Random): Promise<Volume> {
    const stored = await store.load();
    return new Volume(
      store,
      stored ?? { format: STATE_FORMAT, volumeId: randomId(random), data: 'empty', lineage: [] },
    );
  }

  /** Loads the volume of a member whose leader Baton elects, and checks it against the data. */
  static async open(store: StateStore, driver: Driver, random: Random): Promise<Volume> {
    const [volume, hasData] = await Promise.all([Volume.load(store, random), driver.hasData()]);
    const { data } = volume.state;
    if (data === 'empty' || data === 'foreign') await volume.update({ data: hasData ? 'foreign' : 'empty' });
    else if (!hasData) await volume.update({ data: 'broken' });
    return volume;
  }

  get state(): StoredState {
    return this.#state;
  }

  /** Told of a change before whoever made it goes on. */
  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  update(change: Partial<StoredState>): Promise<void> {
    const saved = this.#saving.then(() => this.#save(change));
    this.#saving = saved.catch(() => {});
    return saved;
  }

  async #save(change: Partial<StoredState>): Promise<void> {
    const next = { ...this.#state, ...change };
    await this.#store.save(next);
    this.#state = next;
    for (const listener of this.#listeners) listener();
  }
}
