/** The operator's own objects, as the chart's templates give them by default. A test keeps the two the same. */
import { withRegistry } from '../api/images.ts';
import { DEFAULT_MAX_ROLLOUTS } from '../api/replication.ts';
import { LABEL, OPERATOR_NAME, OPERATOR_PORT } from '../api/names.ts';
import type { KubeObject, PodSpec } from '../kube/objects.ts';
import { operatorRules, RBAC } from './rights.ts';

export interface Settings {
  namespace: string;
  image: string;
  registry?: string;
  pullSecrets?: string[];
  watched?: string[];
}

const labels = { [LABEL.name]: OPERATOR_NAME };

function podOf({ namespace, image, registry, pullSecrets = [], watched = [] }: Settings): PodSpec {
  return {
    serviceAccountName: OPERATOR_NAME,
    enableServiceLinks: false,
    imagePullSecrets: pullSecrets.length > 0 ? pullSecrets.map((name) => ({ name })) : undefined,
    securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
    topologySpreadConstraints: [
      {
        maxSkew: 1,
        topologyKey: 'kubernetes.io/hostname',
        whenUnsatisfiable: 'DoNotSchedule',
        nodeTaintsPolicy: 'Honor',
        labelSelector: { matchLabels: labels },
      },
    ],
    containers: [
      {
        name: 'operator',
        image: withRegistry(image, registry),
        args: [
          '--heap-growing-percent=10',
          '--max-semi-space-size=4',
          '/baton/operator.cjs',
          `--namespace=${namespace}`,
          `--agent-image=${image}`,
          `--max-concurrent-rollouts=${DEFAULT_MAX_ROLLOUTS}`,
          ...(registry ? [`--registry=${registry}`] : []),
          ...pullSecrets.map((name) => `--pull-secret=${name}`),
          ...watched.map((name) => `--watch=${name}`),
        ],
        env: [{ name: 'GLIBC_TUNABLES', value: 'glibc.malloc.mmap_threshold=65536' }],
        ports: [{ name: 'metrics', containerPort: OPERATOR_PORT }],
        resources: { requests: { cpu: '50m', memory: '128Mi' } },
        securityContext: {
          allowPrivilegeEscalation: false,
          readOnlyRootFilesystem: true,
          capabilities: { drop: ['ALL'] },
        },
        readinessProbe: { httpGet: { path: '/ready', port: OPERATOR_PORT }, periodSeconds: 2, timeoutSeconds: 3 },
        livenessProbe: { httpGet: { path: '/live', port: OPERATOR_PORT }, initialDelaySeconds: 10, timeoutSeconds: 10 },
      },
    ],
  };
}

function rightsOf({ namespace, watched = [] }: Settings): KubeObject[] {
  const apiVersion = `${RBAC}/v1`;
  const subjects = [{ kind: 'ServiceAccount', name: OPERATOR_NAME, namespace }];
  const granted = (kind: string, name: string, rules: object[], within: (string | undefined)[]): KubeObject[] => {
    const role = { apiVersion, kind, metadata: { name, namespace: kind === 'Role' ? namespace : undefined }, rules };
    const bindings = within.map((one) => ({
      apiVersion,
      kind: one ? 'RoleBinding' : 'ClusterRoleBinding',
      metadata: { name, namespace: one },
      roleRef: { apiGroup: RBAC, kind, name },
      subjects,
    }));
    return [role, ...bindings];
  };
  return [
    ...granted(
      'ClusterRole',
      `baton:${namespace}:served`,
      operatorRules.served,
      watched.length > 0 ? watched : [undefined],
    ),
    ...granted('ClusterRole', `baton:${namespace}:cluster`, operatorRules.cluster, [undefined]),
    ...granted('Role', OPERATOR_NAME, operatorRules.own, [namespace]),
  ];
}

export function operatorObjects(settings: Settings): KubeObject[] {
  const metadata = { name: OPERATOR_NAME, namespace: settings.namespace };
  const spec = {
    replicas: 2,
    selector: { matchLabels: labels },
    strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } },
    template: { metadata: { labels }, spec: podOf(settings) },
  };
  const deployment = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { ...metadata, labels }, spec };
  const budget = {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata,
    spec: { maxUnavailable: 1, selector: spec.selector, unhealthyPodEvictionPolicy: 'AlwaysAllow' },
  };
  return [{ apiVersion: 'v1', kind: 'ServiceAccount', metadata }, ...rightsOf(settings), deployment, budget];
}
