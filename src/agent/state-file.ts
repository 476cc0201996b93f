import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { open, readFile, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { syncPath } from './files.ts';
import type { StateStore, StoredState } from './state.ts';
import { STATE_FORMAT, storedState } from './state.ts';

/** Above the largest state, which is one with every parameter at its limit. */
const SLOT_BYTES = 2 * 2 ** 20;

interface Slot {
  sequence: number;
  json: string;
}

const checksumOf = ({ sequence, json }: Slot): string =>
  createHash('sha256').update(`${sequence} ${json}`).digest('hex');

function readSlot(file: Buffer, index: number): Slot | undefined {
  const start = index * SLOT_BYTES;
  const line = file.toString('utf8', start, Math.max(start, file.indexOf('\n', start)));
  const [, checksum, sequence, json = ''] = /^(\w+) (\d+) (.*)$/s.exec(line) ?? [];
  const slot = { sequence: Number(sequence), json };
  return checksum === checksumOf(slot) ? slot : undefined;
}

async function writeAt(path: string, flags: 'w' | 'r+', bytes: Buffer, offset: number): Promise<void> {
  const file = await open(path, flags, 0o600);
  try {
    const { bytesWritten } = await file.write(bytes, 0, bytes.length, offset);
    if (bytesWritten < bytes.length) throw new Error(`${path} cannot be written: the volume is full`);
    await file.sync();
  } finally {
    await file.close();
  }
}

/**
 * Two slots in one file of fixed size, written in turn, each a line of checksum, sequence number and JSON.
 * A save needs no free space, and one that is torn leaves the other slot whole.
 */
export class StateFile implements StateStore {
  readonly #path: string;
  #sequence = 0;

  constructor(path: string) {
    this.#path = path;
  }

  async load(): Promise<StoredState | undefined> {
    if (!existsSync(this.#path)) return undefined;
    const file = await readFile(this.#path);
    const slots = [readSlot(file, 0), readSlot(file, 1)].filter((slot) => slot !== undefined);
    const [latest] = slots.toSorted((a, b) => b.sequence - a.sequence);
    if (!latest) throw new Error(`${this.#path} is damaged: delete this member's claim to rebuild it from the leader`);
    const state = JSON.parse(latest.json) as { format?: unknown };
    if (state.format !== STATE_FORMAT) {
      throw new Error(`${this.#path} has format ${String(state.format)}, from a newer Baton: upgrade the operator`);
    }
    this.#sequence = latest.sequence;
    return storedState.parse(state);
  }

  async save(state: StoredState): Promise<void> {
    const slot = { sequence: this.#sequence + 1, json: JSON.stringify(state) };
    const bytes = Buffer.from(`${checksumOf(slot)} ${slot.sequence} ${slot.json}\n`);
    if (bytes.length > SLOT_BYTES) throw new Error(`the agent's state exceeds ${SLOT_BYTES} bytes`);
    const offset = (slot.sequence % 2) * SLOT_BYTES;
    await (this.#sequence === 0 ? this.#create(bytes, offset) : writeAt(this.#path, 'r+', bytes, offset));
    this.#sequence = slot.sequence;
  }

  async #create(firstSlot: Buffer, offset: number): Promise<void> {
    const directory = dirname(this.#path);
    const draft = `${this.#path}.new`;
    const bytes = Buffer.alloc(2 * SLOT_BYTES);
    firstSlot.copy(bytes, offset);
    await writeAt(draft, 'w', bytes, 0);
    await rename(draft, this.#path);
    await syncPath(directory);
    await syncPath(dirname(directory));
  }
}
