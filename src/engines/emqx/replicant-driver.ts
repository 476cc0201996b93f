import type { DriverContext } from '../../agent/driver.ts';
import type { Task } from '../../api/roster.ts';
import type { ConfigDocument } from '../../protocol/messages.ts';
import { NodeNames, podNetwork } from './names.ts';
import { NodeDriver } from './node-driver.ts';
import { isFedByCore, runningNodes } from './nodes.ts';
import type { Settings } from './settings.ts';
import { settingsOf } from './settings.ts';

/** A replicant copies the cluster's configuration, licence and users from a core, and changes none of them. */
export class EmqxReplicantDriver extends NodeDriver {
  constructor(context: DriverContext, network = podNetwork()) {
    const { parentDomain, address } = context;
    if (parentDomain === undefined || address === undefined)
      throw new Error('an EMQX replicant needs cores: make its set depend on theirs');
    const names = new NodeNames(parentDomain, network);
    super(context, network, names, { node: names.ofReplicant(address), role: 'replicant' });
  }

  async confirmCaughtUp(signal: AbortSignal): Promise<void> {
    if (!(await isFedByCore(this.api, this.node, signal))) throw new Error('no core of its version feeds it');
  }

  async listPeers(): Promise<undefined> {
    return undefined;
  }

  async perform(action: Task['action']): Promise<string> {
    throw new Error(`an EMQX replicant has no action ${action}`);
  }

  protected async confirmMembership(signal: AbortSignal): Promise<void> {
    const running = await runningNodes(this.api, signal);
    if (!running.some((node) => this.names.coreIn(node) !== undefined)) throw new Error('EMQX reaches no core');
  }

  protected settingsOf(documents: ConfigDocument[]): Settings {
    return settingsOf(documents);
  }

  protected prepareStart(): Record<string, string> {
    return {};
  }

  protected async applyLive(): Promise<void> {}
}
