/** What Prometheus scrapes: as PodMonitors for its operator, and the same as plain configuration. */
import { LABEL, MANAGER, OPERATOR_NAME } from '../../api/names.ts';
import { DEFAULT_NAMESPACE } from '../manifest.ts';

interface Relabeling {
  sourceLabels: string[];
  regex: string;
  targetLabel: string;
  replacement: string;
}

interface Scrape {
  matchLabels: Record<string, string>;
  port: string;
  /** The operator names the namespace of each Cluster. A member may not claim another's. */
  honorLabels: boolean;
  relabelings: Relabeling[];
}

const META = '__meta_kubernetes';
export const podLabel = (label: string): string => `${META}_pod_label_${label.replace(/\W/g, '_')}`;

function copy(source: string, targetLabel: string, replacement = '$1'): Relabeling {
  return { sourceLabels: [source], regex: '(.+)', targetLabel, replacement };
}

/** Of the labels that a pod has, the last counts. */
const OWNERS = { MemberSet: LABEL.memberSet, Cluster: LABEL.cluster, RbdMirror: LABEL.mirror };

const SCRAPES: Record<'operator' | 'members', Scrape> = {
  operator: { matchLabels: { [LABEL.name]: OPERATOR_NAME }, port: 'metrics', honorLabels: true, relabelings: [] },
  members: {
    matchLabels: { [LABEL.managedBy]: MANAGER },
    port: 'baton-status',
    honorLabels: false,
    relabelings: [
      ...Object.entries(OWNERS).flatMap(([kind, label]) => [
        copy(podLabel(label), 'kind', kind),
        copy(podLabel(label), 'name'),
      ]),
      ...[LABEL.memberSet, LABEL.component].map((label) => copy(podLabel(label), 'component')),
    ],
  },
};

/** The chart adds the namespaces. */
export const podMonitorSpecs = Object.fromEntries(
  Object.entries(SCRAPES).map(([name, { matchLabels, ...endpoint }]) => [
    name,
    { selector: { matchLabels }, podMetricsEndpoints: [endpoint] },
  ]),
);

export const prometheusConfig = {
  scrape_configs: Object.entries(SCRAPES).map(([name, { matchLabels, port, honorLabels, relabelings }]) => ({
    job_name: `baton-${name}`,
    honor_labels: honorLabels,
    kubernetes_sd_configs: [
      {
        role: 'pod',
        namespaces: name === 'operator' ? { names: [DEFAULT_NAMESPACE] } : undefined,
        selectors: Object.entries(matchLabels).map((pair) => ({ role: 'pod', label: pair.join('=') })),
      },
    ],
    relabel_configs: [
      { source_labels: [`${META}_pod_container_port_name`], regex: port, action: 'keep' },
      ...[copy(`${META}_namespace`, 'namespace'), copy(`${META}_pod_name`, 'pod'), ...relabelings].map(
        ({ sourceLabels, targetLabel, ...rest }) => ({
          source_labels: sourceLabels,
          target_label: targetLabel,
          ...rest,
        }),
      ),
    ],
  })),
};
