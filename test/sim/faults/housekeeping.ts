/** What platform teams and other controllers do to any workload. */
import { claimName, keyringName, LABEL } from '../../../src/api/names.ts';
import { claims, disruptionBudgets, pods, secrets, services } from '../../../src/kube/kinds.ts';
import { ApiError } from '../../../src/kube/transport.ts';
import type { Site } from '../world/site.ts';
import type { Fault } from './fault.ts';
import { victimOf } from './fault.ts';

const EVICT_AGAIN_MS = 1000;
const USER_RESTORES_MS = 60_000;
const DAMAGE = 'AAAA';

/** Evicts the node's pods until the function that it gives is called. */
export function keepEvicting({ stage }: Site, node: string, firstInMs: number): () => void {
  const again = () => {
    for (const { metadata } of stage.api.list(pods).filter(({ spec }) => spec.nodeName === node)) {
      try {
        stage.api.execute({ verb: 'evict', kind: pods, name: metadata.name, namespace: metadata.namespace }, 'drain');
      } catch (error) {
        if (error.code !== 429) throw error;
        stage.mark('drain is refused');
      }
    }
    cancel = stage.clock.after(EVICT_AGAIN_MS, again);
  };
  let cancel = stage.clock.after(firstInMs, again);
  return () => cancel();
}

/** Gives the function that lifts the policy. */
export function refusePods({ stage: { api } }: Site, message = 'denied by a policy'): () => void {
  const refuse = (kind) => {
    if (kind.plural === pods.plural) throw new ApiError(403, 'Forbidden', message);
  };
  api.policies.add(refuse);
  return () => api.policies.delete(refuse);
}

export function deleteClaim(world: Site, member: string): void {
  world.restartsOwed.push(member);
  world.stage.api.remove(claims, { name: claimName(member), namespace: world.kubelet.namespace });
}

/** The only copy of a keyring is in the memory of the operator that saw the edit. If that one is gone, a user restores it. */
function restoreIfUnwitnessed(world: Site, keyring): void {
  const { api, clock } = world.stage;
  const authority = () => api.get(secrets, keyring)?.data['ca.crt'];
  const [whole, witness] = [authority(), world.activeOperator?.process];
  if (whole === DAMAGE) return;
  clock.after(USER_RESTORES_MS, () => {
    const isWitnessActing = witness?.isAlive && world.activeOperator?.process === witness;
    if (!isWitnessActing && authority() === DAMAGE) api.patch(secrets, keyring, { data: { 'ca.crt': whole } });
  });
}

const EDITS = [
  [services, { spec: { selector: { stray: 'label' } } }],
  [services, { spec: { selector: { [LABEL.member]: 'nobody' } } }],
  [services, { metadata: { labels: { [LABEL.managedBy]: null } } }],
  [disruptionBudgets, { spec: { minAvailable: null, maxUnavailable: 0 } }],
];

export const HOUSEKEEPING_FAULTS: Fault[] = [
  {
    weight: 6,
    inject(world) {
      const { stage, kubelet } = world;
      const node = victimOf(world)?.disk.node;
      if (!node || !kubelet.nodes.firstOpen([node])) return undefined;
      kubelet.nodes.close(node, stage.pick(['cordon', 'taint']));
      const stop = keepEvicting(world, node, stage.pick([5, 100, 3000, 60_000]));
      return { what: `${node} is drained`, heal: () => (stop(), kubelet.nodes.open(node)) };
    },
  },
  {
    weight: 2,
    inject(world) {
      const { stage, set } = world;
      if (!set) return undefined;
      const { name, namespace } = set.metadata;
      const [kind, edit] = stage.pick([...EDITS, [services], [secrets], [secrets, { data: { 'ca.crt': DAMAGE } }]]);
      const ref = { name: kind === secrets ? keyringName(name) : name, namespace };
      if (!stage.api.get(kind, ref)) return undefined;
      if (edit && kind === secrets) restoreIfUnwitnessed(world, ref);
      if (edit) stage.api.patch(kind, ref, edit);
      else stage.api.remove(kind, ref);
      return { what: `${kind.kind} ${ref.name} ${edit ? `gets ${JSON.stringify(edit)}` : 'is removed'}` };
    },
  },
  {
    weight: 2,
    inject: (world) => ({
      what: 'new pods are refused',
      heal: refusePods(world, world.stage.pick(['denied by a policy', 'exceeded quota: pods'])),
    }),
  },
  {
    weight: 2,
    inject({ stage, kubelet: { provisioner } }) {
      if (!provisioner.isZonal) return undefined;
      provisioner.attachMs = stage.pick([4000, 15_000, Infinity]);
      return { what: `volumes take ${provisioner.attachMs} ms to attach`, heal: () => (provisioner.attachMs = 0) };
    },
  },
];
