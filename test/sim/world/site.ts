import type { Cluster } from '../../../src/api/cluster.ts';
import type { MemberSet } from '../../../src/api/member-set.ts';
import type { OperationSpec } from '../../../src/api/operation.ts';
import { events, leases, pods } from '../../../src/kube/kinds.ts';
import { OPERATOR_NAME } from '../../../src/api/names.ts';
import { OperationConduct } from '../checks/operations.ts';
import type { Kubelet } from './kubelet.ts';
import { NODES } from './nodes.ts';
import { OperatorPod } from './operator-pod.ts';
import type { Requests } from './requests.ts';
import type { Stage } from './stage.ts';

/** Two ways to mend a spec that cannot run. */
export interface Repair {
  ask: Partial<OperationSpec>;
  byHand(): void;
}

/** The nodes and the two operators, whatever engine runs on them. */
export abstract class Site<Engine = unknown, Driver = unknown> {
  readonly stage: Stage;
  kubelet: Kubelet<Engine, Driver>;
  operators: OperatorPod[];
  /** Whether a member or a node has met a fault. */
  hasSuffered = false;
  harmedAt = -Infinity;
  hasLostADisk = false;
  hasLostEverything = false;
  /** Whether a rebuild has ever been asked for. */
  mayRebuild = false;
  /** A member for each restart that something other than the spec or an Operation has made necessary. */
  readonly restartsOwed: string[] = [];
  requests: Requests;
  readonly operations: OperationConduct;

  constructor(stage: Stage) {
    this.stage = stage;
    this.operations = new OperationConduct(this);
  }

  /** The member that a fault would hurt most. */
  abstract get linchpin(): string | undefined;
  /** What the user wrote. */
  abstract get target(): Cluster | MemberSet | undefined;
  abstract get set(): MemberSet | undefined;
  abstract get wanted(): string[];
  abstract get canScale(): boolean;
  /** What an upgrade moves to. */
  abstract get newestImage(): string;
  abstract get repair(): Repair | undefined;
  abstract get isConverged(): boolean;
  /** As its engine shows, whatever Baton believes. */
  abstract serves(member: string): boolean;
  abstract leads(member: string): boolean;

  get containers() {
    return [...this.kubelet.sandboxes.values()].flatMap(({ container }) => container ?? []);
  }

  get activeOperator(): OperatorPod | undefined {
    const holder = this.stage.api.get(leases, { name: OPERATOR_NAME, namespace: 'baton-system' })?.spec?.holderIdentity;
    return this.operators.find(({ name }) => name === holder);
  }

  /** Whether `onNodeLoss` allows the member's claim to be deleted by now. */
  hasLostForGood(member: string): boolean {
    const { onNodeLoss, rebuildAfterSeconds } = this.set?.spec.storage ?? {};
    const node = this.kubelet.disks.get(member)?.node;
    return onNodeLoss === 'Rebuild' && this.kubelet.nodes.lostForMs(node) >= rebuildAfterSeconds * 1000;
  }

  eventsOf(reason: string): string[] {
    return this.stage.api.list(events).flatMap((event) => (event.reason === reason ? [event.message] : []));
  }

  podOf(name: string) {
    return this.stage.api.get(pods, { name, namespace: this.kubelet.namespace });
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
