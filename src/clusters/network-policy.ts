import type { Cluster } from '../api/cluster.ts';
import { LABEL, MANAGER, networkPolicyName, OPERATOR_NAME } from '../api/names.ts';
import { networkPolicies } from '../kube/kinds.ts';
import type { NetworkPeer, NetworkPolicy, Service } from '../kube/objects.ts';
import { controllerReference } from '../kube/objects.ts';
import { CONTROL_PORT, STATUS_PORT } from '../protocol/pod-layout.ts';

/** Clients get the ports that the Services have. Outgoing traffic is left alone. */
export function renderNetworkPolicy(
  cluster: Cluster,
  from: NetworkPeer[],
  services: Service[],
  operatorNamespace: string,
): NetworkPolicy {
  const { name, namespace } = cluster.metadata;
  const members = { matchLabels: { [LABEL.cluster]: name } };
  const operator = {
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': operatorNamespace } },
    podSelector: { matchLabels: { [LABEL.name]: OPERATOR_NAME } },
  };
  const offered = services
    .flatMap(({ spec }) => spec.ports ?? [])
    .map(({ protocol = 'TCP', port }) => ({ protocol, port }));
  const ports = [...new Map(offered.map((one) => [`${one.port}/${one.protocol}`, one])).values()];
  return {
    apiVersion: networkPolicies.apiVersion,
    kind: networkPolicies.kind,
    metadata: {
      name: networkPolicyName(name),
      namespace,
      labels: { [LABEL.cluster]: name, [LABEL.managedBy]: MANAGER },
      ownerReferences: [controllerReference(cluster)],
    },
    spec: {
      podSelector: members,
      policyTypes: ['Ingress'],
      ingress: [
        { from: [{ podSelector: members }] },
        { from: [operator], ports: [{ protocol: 'TCP', port: CONTROL_PORT }] },
        // The CLI reads it through the API server, which no selector can name.
        { ports: [{ protocol: 'TCP', port: STATUS_PORT }] },
        // A rule with no peer or no port would let in every one.
        ...(from.length > 0 && ports.length > 0 ? [{ from, ports }] : []),
      ],
    },
  };
}
