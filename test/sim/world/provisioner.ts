import { LABEL } from '../../../src/api/names.ts';
import { amountOf } from '../../../src/api/quantity.ts';
import { claims, pods } from '../../../src/kube/kinds.ts';
import type { Claim } from '../../../src/kube/objects.ts';
import { Disk } from './disk.ts';
import type { Stage } from './stage.ts';

const PROTECTION = 'kubernetes.io/pvc-protection';

const memberOf = ({ metadata }: Claim): string => metadata.labels[LABEL.member];

/** The volume provisioner. A claim grows a while after it is asked to, and goes only when no pod on a node uses it. */
export class Provisioner {
  /** By member. */
  readonly disks = new Map<string, Disk>();
  /** The storage refuses to grow beyond this. */
  largest = '1Pi';
  readonly #stage: Stage;

  constructor(stage: Stage) {
    this.#stage = stage;
    stage.api.onWrite(({ kind, before, after }) => {
      const isRemoval = kind === claims ? after?.metadata.deletionTimestamp : kind === pods && !after;
      if (isRemoval) stage.clock.after(stage.between(10, 200), () => this.#release());
      if (kind === claims && after && before && after.spec.resources !== before.spec.resources)
        stage.clock.after(stage.between(100, 4000), () => this.#provide(after));
    });
  }

  bind(claim: Claim, node: string): void {
    const { api } = this.#stage;
    this.disks.set(memberOf(claim), new Disk(node));
    api.patch(claims, claim.metadata, {
      metadata: { finalizers: [PROTECTION] },
      spec: { volumeName: claim.metadata.uid },
    });
    this.#provide(claim);
  }

  #provide({ metadata }: Claim): void {
    const { api } = this.#stage;
    const claim = api.get(claims, metadata);
    if (claim?.metadata.uid !== metadata.uid) return;
    const { requests } = claim.spec.resources;
    const status =
      amountOf(requests.storage) > amountOf(this.largest)
        ? { conditions: [{ type: 'ControllerResizeError', status: 'True', message: 'over the quota' }] }
        : { phase: 'Bound', capacity: requests, conditions: null };
    api.patchStatus(claims, metadata, { status });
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
