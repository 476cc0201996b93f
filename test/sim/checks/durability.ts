import type { Engine } from '../world/engine.ts';
import type { World } from '../world/world.ts';

const NO_LOSS = 'No acknowledged write is lost';
const ONE_WRITER = 'One writer';
const NO_DELETION = 'Data is deleted only when asked';

/** Promises 1, 2 and 5, judged inside the engines at the instant that they lead, acknowledge or destroy. */
export class Durability {
  /** Uncopied writes that a failover lost, and said that it might. */
  readonly forfeited = new Set<string>();
  lastAcknowledgedAt = 0;
  readonly #world: World;
  readonly #lossyEpochs: number[] = [];
  /** Those of them for which a user accepted the loss of any write. */
  readonly #forcedEpochs: number[] = [];
  #acknowledged: { index: number; entry: string; isCopied: boolean; epoch: number }[] = [];
  #latestEpoch = 0;
  #hasRebuilt = false;

  constructor(world: World) {
    this.#world = world;
  }

  allowLossIn(epoch: number): void {
    const { hasOneCopy, hasSuffered, stage, operations } = this.#world;
    // A spec that keeps a leader from starting is a fault like any other.
    const cannotStart = [...this.#world.kubelet.sandboxes.values()].some((sandbox) => sandbox.cannotStart);
    if (operations.isForced(epoch)) this.#forcedEpochs.push(epoch);
    else if (!hasOneCopy || !(hasSuffered || cannotStart))
      stage.violate(NO_LOSS, `epoch ${epoch} may lose writes, with no fault under Async to excuse it`);
    this.#lossyEpochs.push(epoch);
  }

  onLead(engine: Engine): void {
    const { name, epoch, disk, stage } = engine;
    stage.note(name, `leads epoch ${epoch} at ${disk.log.length}`);
    // A deposed leader that resumes its stored order is harmless for as long as it acknowledges nothing.
    if (epoch < this.#latestEpoch) return stage.mark('deposed leader resumes');
    this.#latestEpoch = epoch;
    this.#acknowledged = this.#acknowledged.filter((write) => {
      if (disk.log[write.index] === write.entry) return true;
      const wasAnnounced = this.#lossyEpochs.some((lossy) => lossy > write.epoch);
      if (this.#isOverridden(write.epoch)) stage.mark('Operation forces a leader, and writes are lost');
      else if (write.isCopied || !wasAnnounced)
        stage.violate(NO_LOSS, `${name} leads epoch ${epoch} without ${write.entry}`);
      this.forfeited.add(write.entry);
      return false;
    });
  }

  onAcknowledge({ name, epoch, disk, stage }: Engine, index: number, isCopied: boolean): void {
    const entry = disk.log[index];
    if (epoch < this.#latestEpoch && this.#isOverridden(epoch)) return void this.forfeited.add(entry);
    // An answer to a write that the successor holds too was only slow.
    const successor = this.#world.containers.find(({ engine }) => engine.epoch === this.#latestEpoch)?.engine;
    if (epoch < this.#latestEpoch && !(isCopied && (successor?.disk.log[index] ?? entry) === entry)) {
      stage.violate(
        ONE_WRITER,
        `${name} acknowledged ${entry} in epoch ${epoch}, after epoch ${this.#latestEpoch} began`,
      );
    }
    const { kubelet, fewestCopies, hasLostADisk } = this.#world;
    const copies = [...kubelet.disks.values()].filter(({ log }) => log[index] === entry).length;
    if (copies < fewestCopies && !hasLostADisk && !this.#hasRebuilt)
      stage.violate(NO_LOSS, `${entry} was acknowledged with ${copies} of ${fewestCopies} copies`);
    this.#acknowledged.push({ index, entry, isCopied, epoch });
    this.lastAcknowledgedAt = stage.clock.now();
  }

  #isOverridden(epoch: number): boolean {
    return this.#forcedEpochs.some((forced) => forced > epoch);
  }

  /** A claim goes with every write that it holds, copied or not. */
  onRebuild(name: string): void {
    const { stage, kubelet } = this.#world;
    const last = this.#acknowledged.at(-1);
    const holds = ({ log, isTorn }) => !isTorn && log[last.index] === last.entry;
    const holders = [...kubelet.disks].filter(([, disk]) => last && holds(disk)).map(([holder]) => holder);
    const isGivenUp = this.#lossyEpochs.some((lossy) => lossy > last?.epoch);
    if (holders.join() === name && !isGivenUp)
      stage.violate(NO_DELETION, `${name} was rebuilt with the last copy of ${last.entry}`);
    this.#hasRebuilt = true;
  }

  onDestroy({ name, disk, stage }: Engine, source: Engine | undefined): void {
    stage.note(name, source ? `replaces its data from ${source.name}` : 'initialises');
    const others = [...this.#world.kubelet.disks.values()].filter((other) => other !== disk && !other.isTorn);
    const last = this.#acknowledged.findLast(({ isCopied }) => isCopied || !source);
    if (last && !(source && others.some(({ log }) => log[last.index] === last.entry))) {
      stage.violate(NO_DELETION, `${name} destroyed the last copy of ${last.entry}`);
    }
  }
}
