import { leases } from '../../../src/kube/kinds.ts';
import { LEASE_NAME } from '../../../src/operator/operator.ts';
import type { Kubelet } from './kubelet.ts';
import { NODES } from './kubelet.ts';
import { OperatorPod } from './operator-pod.ts';
import type { Stage } from './stage.ts';

/** The nodes and the two operators, whatever engine runs on them. */
export abstract class Site<Engine = unknown, Driver = unknown> {
  readonly stage: Stage;
  kubelet: Kubelet<Engine, Driver>;
  operators: OperatorPod[];
  /** Whether a member or a node has met a fault. */
  hasSuffered = false;

  constructor(stage: Stage) {
    this.stage = stage;
  }

  /** The member that a fault would hurt most. */
  abstract get linchpin(): string | undefined;

  get containers() {
    return [...this.kubelet.sandboxes.values()].flatMap(({ container }) => container ?? []);
  }

  get activeOperator(): OperatorPod | undefined {
    const holder = this.stage.api.get(leases, { name: LEASE_NAME, namespace: 'baton-system' })?.spec?.holderIdentity;
    return this.operators.find(({ name }) => name === holder);
  }

  engineOf(member: string | undefined): Engine | undefined {
    return this.kubelet.sandboxes.get(member)?.container?.engine;
  }

  /** Runs until the condition holds or a promise is broken, and gives whether it holds. */
  async until(holds: () => unknown, maxMs: number): Promise<boolean> {
    const { stage } = this;
    for (let elapsedMs = 0; elapsedMs < maxMs && stage.violation === undefined && !holds(); elapsedMs += 500) {
      await stage.clock.run(500);
    }
    return stage.violation === undefined && Boolean(holds());
  }

  protected startOperators(): void {
    const first = this.stage.between(0, 2);
    this.operators = ['a', 'b'].map(
      (id, index) => new OperatorPod(`operator-${id}`, NODES[first + index], this.stage, this.kubelet),
    );
  }
}
