import type { DriverContext } from '../../agent/driver.ts';
import type { Configuration, PeerDriver, RoleReport } from '../../agent/peer/driver.ts';
import type { Sample } from '../../base/exposition.ts';
import { isSameJson } from '../../base/json.ts';
import type { Assignment } from '../../protocol/messages.ts';
import type { AdminReport } from '../../protocol/mirror.ts';
import { parseOrders } from '../../protocol/mirror.ts';
import { StatelessDriver } from '../stateless-driver.ts';
import { poolSamples } from './metrics.ts';
import { Steward } from './steward.ts';

/** The pod that holds Ceph's admin key. It has no engine: it runs Ceph's commands, as its one document orders. */
export class RbdAdminDriver extends StatelessDriver implements PeerDriver {
  readonly probeEveryMs = 100;
  readonly #context: DriverContext;
  #document: string | undefined;
  #steward: Steward | undefined;
  #report: AdminReport | undefined;

  constructor(context: DriverContext) {
    super();
    this.#context = context;
  }

  assign({ documents }: Assignment): void {
    this.#document = documents?.[0]?.text ?? this.#document;
  }

  async start(): Promise<void> {}

  async configure(): Promise<Configuration> {
    if (this.#document === undefined) throw new Error('its orders have not come');
    const orders = parseOrders(this.#document);
    // A new pod gets the agent of the operator that wrote them.
    if (!orders) return { needsRestart: true };
    if (this.#steward?.serves(orders)) this.#steward.follow(orders);
    else {
      this.#steward?.stop();
      this.#steward = new Steward(this.#context, orders);
    }
    return {};
  }

  async probe(): Promise<RoleReport> {
    const report = this.#steward?.report;
    if (!isSameJson(report, this.#report)) this.#report = report;
    return { role: undefined, term: undefined, report: this.#report };
  }

  details(): unknown {
    const images = this.#steward?.images;
    return images && { images };
  }

  samples(): Sample[] {
    const images = this.#steward?.images ?? [];
    return this.#steward?.report.pools?.flatMap((pool) => poolSamples(pool, images)) ?? [];
  }

  /** Not whether Ceph answers: the report says that. */
  async confirmCaughtUp(): Promise<void> {
    if (!this.#steward?.hasLooked) throw new Error('it has yet to hear from Ceph');
  }

  async stop(): Promise<void> {
    this.#steward?.stop();
    this.#steward = undefined;
  }
}
