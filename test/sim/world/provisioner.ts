import { LABEL } from '../../../src/api/names.ts';
import { amountOf } from '../../../src/api/quantity.ts';
import { timeOf } from '../../../src/control/conditions.ts';
import { claims, pods, volumes } from '../../../src/kube/kinds.ts';
import type { Claim } from '../../../src/kube/objects.ts';
import { Disk } from './disk.ts';
import { HOST, ZONE, zoneOf } from './nodes.ts';
import type { Stage } from './stage.ts';

const PROTECTION = 'kubernetes.io/pvc-protection';

const memberOf = ({ metadata }: Claim): string => metadata.labels[LABEL.member];

/** The volume provisioner. A claim grows a while after it is asked to, and goes only when no pod on a node uses it. */
export class Provisioner {
  /** By member. */
  readonly disks = new Map<string, Disk>();
  /** The storage refuses to grow beyond this. */
  largest = '1Pi';
  /** Whether volumes are a cloud's, which any node of their zone can attach. */
  isZonal = false;
  attachMs = 0;
  /** Whether a file system grows only when it is next mounted. */
  needsRemount = false;
  readonly #stage: Stage;

  constructor(stage: Stage) {
    this.#stage = stage;
    stage.api.onWrite(({ kind, before, after }) => {
      const isRemoval = kind === claims ? after?.metadata.deletionTimestamp : kind === pods && !after;
      if (isRemoval) stage.clock.after(stage.between(10, 200), () => this.#release());
      if (kind === claims && after && before && after.spec.resources !== before.spec.resources)
        stage.clock.after(stage.between(100, 4000), () => this.#provide(after, true));
    });
  }

  bind(claim: Claim, node: string): void {
    const { api } = this.#stage;
    const where = this.isZonal ? { key: ZONE, values: [zoneOf(node)] } : { key: HOST, values: [node] };
    const nodeAffinity = { required: { nodeSelectorTerms: [{ matchExpressions: [{ ...where, operator: 'In' }] }] } };
    api.create(volumes, {
      apiVersion: 'v1',
      kind: volumes.kind,
      metadata: { name: claim.metadata.uid },
      spec: { nodeAffinity },
    });
    this.disks.set(memberOf(claim), new Disk(node));
    api.patch(claims, claim.metadata, {
      metadata: { finalizers: [PROTECTION] },
      spec: { volumeName: claim.metadata.uid },
    });
    this.#provide(claim);
  }

  isWithinReach(claim: Claim, node: string): boolean {
    const home = claim.spec.volumeName && this.disks.get(memberOf(claim))?.node;
    return Boolean(home) && (this.isZonal ? zoneOf(home) === zoneOf(node) : home === node);
  }

  mount(claim: Claim, node: string): void {
    this.disks.get(memberOf(claim)).node = node;
    if (claim.status.conditions?.[0].type === 'FileSystemResizePending') this.#provide(claim);
  }

  #provide({ metadata }: Claim, isMounted = false): void {
    const { api, clock } = this.#stage;
    const claim = api.get(claims, metadata);
    if (claim?.metadata.uid !== metadata.uid) return;
    const { requests } = claim.spec.resources;
    const report = (status: object): void => void api.patchStatus(claims, metadata, { status });
    if (amountOf(requests.storage) > amountOf(this.largest))
      return report({ conditions: [{ type: 'ControllerResizeError', status: 'True', message: 'over the quota' }] });
    if (isMounted && this.needsRemount)
      return report({
        conditions: [{ type: 'FileSystemResizePending', status: 'True', lastTransitionTime: timeOf(clock.date()) }],
      });
    this.disks.get(memberOf(claim))?.growTo(amountOf(requests.storage));
    report({ phase: 'Bound', capacity: requests, conditions: null });
  }

  #release(): void {
    const { api } = this.#stage;
    for (const claim of api.list(claims)) {
      const { deletionTimestamp, namespace } = claim.metadata;
      if (!deletionTimestamp || api.get(pods, { name: memberOf(claim), namespace })?.spec.nodeName) continue;
      this.disks.delete(memberOf(claim));
      api.patch(claims, claim.metadata, { metadata: { finalizers: null } });
    }
  }
}
