import type { DriverContext } from '../agent/driver.ts';
import type { Lineage } from '../api/record.ts';
import type { Errands } from '../protocol/courier.ts';
import type { Assignment } from '../protocol/messages.ts';
import type { Catalogue } from '../repository/catalogue.ts';
import type { Folder } from '../repository/folder.ts';
import type { Manifest } from '../repository/layout.ts';

export interface Task {
  context: DriverContext;
  /** Set where Baton does not elect. */
  assignment?: Assignment | undefined;
  signal: AbortSignal;
}

export interface Restoration extends Task {
  /** The copy, as `dump` gave it. It fails, at the latest at its end, unless it is whole. */
  copy: AsyncIterable<Buffer>;
  backup: Manifest;
  catalogue: Catalogue;
  logFolder: Folder;
  goal: 'backup' | 'latest' | { time: string };
  onStep: (step: string) => void;
}

export interface Shipping extends Task, Pick<Errands['archive']['terms'], 'isWriter' | 'lingerMs'> {
  logFolder: Folder;
  lineage: Lineage;
  /** Has to succeed before anything is stored. */
  prepare: () => Promise<void>;
  onShipped: (name: string) => void;
}

export interface LogMethod {
  /** Ends once nothing has been waiting for `lingerMs`. With 0 it makes one round, as the member's last. */
  ship(shipping: Shipping): Promise<void>;
  /** Gives a function that names the first file that is missing after a position, if any is. */
  findGaps(logFolder: Folder, catalogue: Catalogue): Promise<(position: bigint) => string | undefined>;
  discardBefore(logFolder: Folder, position: bigint): Promise<void>;
}

/** How one engine's data gets into a bucket and back, in the engine's own formats. It runs in the courier. */
export interface BackupMethod {
  /** The name of the copy, before compression. */
  file: string;
  /** Fails, at the latest at its end, unless the copy is whole. With a log, it gives where the copy is consistent. */
  dump(task: Task): AsyncGenerator<Buffer, bigint | undefined>;
  /** Ends whatever an earlier restoration left running. */
  halt?(context: DriverContext): Promise<void>;
  /** Into an empty data directory. It leaves the engine stopped. */
  restore(restoration: Restoration): Promise<void>;
  log?: LogMethod;
}
