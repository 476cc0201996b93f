import type { Clock } from '../../base/clock.ts';
import type { Logger } from '../../base/logger.ts';
import type { BackupOrder, BackupReport, Place } from '../../protocol/backups.ts';
import type { Space } from '../space.ts';
import type { Volume } from '../volume.ts';
import type { Courier } from './courier.ts';

/** What only a real pod can give. */
export interface Means {
  courier: Courier;
  agentRun: string;
  measure: () => Space;
}

/** What each part of the keeper works with. */
export interface Outfit extends Means {
  volume: Volume;
  clock: Clock;
  log: Logger;
  report: (change: Partial<BackupReport>) => void;
}

/** An order that can be acted on. */
export type Placed = BackupOrder & { place: Place };
