/** What the operator's installation adds to each new pod. None of it is part of a revision, so no change restarts one. */
import { withRegistry } from '../api/images.ts';
import type { Container, PodSpec } from '../kube/objects.ts';

export interface Installation {
  /** The operator's own image, which holds the agent. */
  agentImage: string;
  registry?: string;
  pullSecrets?: string[];
  /** Whether admission gives pods their uid and groups, and refuses one that names its own. */
  assignsUsers?: boolean;
}

export function installed(spec: PodSpec, { registry, pullSecrets = [], assignsUsers }: Installation): PodSpec {
  const pulled = (container: Container): Container => ({
    ...container,
    image: container.image && withRegistry(container.image, registry),
  });
  const names = new Set([...(spec.imagePullSecrets ?? []).map(({ name }) => name), ...pullSecrets]);
  const { runAsUser: _, runAsGroup: __, fsGroup: ___, ...withoutUser } = spec.securityContext ?? {};
  return {
    ...spec,
    imagePullSecrets: names.size > 0 ? [...names].map((name) => ({ name })) : undefined,
    securityContext: assignsUsers ? withoutUser : spec.securityContext,
    initContainers: spec.initContainers?.map(pulled),
    containers: spec.containers.map(pulled),
  };
}
