import type { Random } from '../base/clock.ts';
import { randomId } from '../base/random.ts';
import type { Driver } from './driver.ts';
import type { StateStore, StoredState } from './state.ts';
import { STATE_FORMAT } from './state.ts';

/** The stored state. `state` shows a change only once it is durable. */
export class Volume {
  readonly #store: StateStore;
  #state: StoredState;

  private constructor(store: StateStore, state: StoredState) {
    this.#store = store;
    this.#state = state;
  }

  static async open(store: StateStore, driver: Driver, random: Random): Promise<Volume> {
    const [stored, hasData] = await Promise.all([store.load(), driver.hasData()]);
    const volume = new Volume(
      store,
      stored ?? { format: STATE_FORMAT, volumeId: randomId(random), data: 'empty', lineage: [] },
    );
    const { data } = volume.state;
    if (data === 'empty' || data === 'foreign') await volume.update({ data: hasData ? 'foreign' : 'empty' });
    else if (!hasData) await volume.update({ data: 'broken' });
    return volume;
  }

  get state(): StoredState {
    return this.#state;
  }

  async update(change: Partial<StoredState>): Promise<void> {
    const next = { ...this.#state, ...change };
    await this.#store.save(next);
    this.#state = next;
  }
}
