import type { EngineExited } from '../agent/driver.ts';
import type { Task } from '../api/roster.ts';

/** What every driver answers whose members hold no data and form no group. */
export abstract class StatelessDriver {
  readonly adoptsData = false;
  protected exitListener: (exit: EngineExited) => void = () => {};

  onExit(listener: (exit: EngineExited) => void): void {
    this.exitListener = listener;
  }

  async hasData(): Promise<boolean> {
    return false;
  }

  async listPeers(): Promise<undefined> {
    return undefined;
  }

  async perform(action: Task['action']): Promise<string> {
    throw new Error(`this member has no ${action}: it belongs to no group`);
  }
}
