/** Prometheus' rules. Each aggregates the operator's pod and the reason away, so that neither restarts its wait. */
import { CEPH_WAITS, NEVER_PLANNED, NOT_MEANT_TO_SERVE } from '../../control/conditions.ts';
import { DEFAULT_NAMESPACE } from '../manifest.ts';

interface Alert {
  expr: string;
  for?: string;
  isCritical?: true;
  summary: string;
}

const SUBJECT = 'namespace, kind, name';
const IT = '{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }}';
/** The chart puts its release's namespace here. */
const OPERATOR = `namespace="${DEFAULT_NAMESPACE}"`;

const of = (series: string, ...more: string[]): string => `max by (${[SUBJECT, ...more].join(', ')}) (${series})`;
const isTrue = (condition: string): string => `${of(`baton_condition{condition="${condition}"}`)} == 1`;
const inPhase = (phases: string): string => of(`baton_phase{phase=~"${phases}"}`);
const poolImages = (state: string): string => `${of(`baton_mirror_pool_images{state="${state}"}`, 'pool')} > 0`;

/** It is looked up when the alert is sent. */
function reasonOf(condition: string): string {
  const selector = "baton_condition{namespace='%s',kind='%s',name='%s',condition='%s'}";
  const query = `printf "${selector}" $labels.namespace $labels.kind $labels.name ${condition}`;
  return `{{ with ${query} | query }}{{ . | first | label "reason" }}{{ end }}`;
}

const unavailable = (more = ''): string => `${of(`baton_condition{condition="Available"${more}}`)} == 0`;
const withReason = (reasons: string[]): string => unavailable(`,reason=~"${reasons.join('|')}"`);
const EXCUSES = [
  inPhase(NOT_MEANT_TO_SERVE.join('|')),
  of('baton_condition{condition="Ready",reason="Starting"}'),
  withReason(CEPH_WAITS),
];
const UNAVAILABLE = `(${unavailable()} and ${of('baton_has_been_ready')} == 1 unless (${EXCUSES.join(' or ')})) or ${withReason(NEVER_PLANNED)}`;

const LEFT = '(baton_certificate_expiry_timestamp_seconds - time())';
const LIFE = '(baton_certificate_expiry_timestamp_seconds - baton_certificate_start_timestamp_seconds)';
const UNASKED = 'increase(baton_leader_changes_total{change=~"failover|election"}[30m])';
const reconciles = (more: string): string =>
  `sum by (namespace, queue) (rate(baton_operator_reconciles_total{${OPERATOR}${more}}[10m]))`;

const OF_SUBJECTS: Record<string, Alert> = {
  BatonUnavailable: {
    expr: UNAVAILABLE,
    for: '1m',
    isCritical: true,
    summary: `${IT} does not serve: ${reasonOf('"Available"')}`,
  },
  BatonDegraded: {
    expr: `(${isTrue('Degraded')}) unless (${UNAVAILABLE})`,
    for: '5m',
    summary: `${IT} is degraded: ${reasonOf('"Degraded"')}`,
  },
  BatonStalled: { expr: isTrue('Stalled'), for: '5m', summary: `${IT} waits for you: ${reasonOf('"Stalled"')}` },
  BatonChangeIsSlow: {
    expr: `${inPhase('Creating|Updating|Stopping|Deleting')} unless (${isTrue('Stalled')})`,
    for: '1h',
    summary: `${IT} has been changing for an hour: ${reasonOf('"UpToDate"')}`,
  },
  BatonOperationBlocked: {
    expr: `${of('baton_operations_open{state="Blocked"}')} > 0`,
    for: '10m',
    summary: `An Operation on ${IT} is blocked`,
  },
  BatonLeaderFlapping: {
    expr: `round(sum by (${SUBJECT}) (${UNASKED})) >= 3`,
    summary: `${IT} has lost its leader {{ $value }} times in 30 minutes`,
  },
  BatonReplicationLag: {
    expr: `${of('baton_member_lag_bytes', 'member')} > 256 * 1024 * 1024`,
    for: '10m',
    summary: `{{ $labels.member }} of ${IT} is {{ $value | humanize1024 }}B behind`,
  },
  BatonVolumeFilling: {
    expr: isTrue('DiskPressure'),
    for: '15m',
    summary: `${IT} is short of disk: ${reasonOf('"DiskPressure"')}`,
  },
  BatonVolumeAlmostFull: {
    expr: `${of('baton_member_volume_used_bytes / baton_member_volume_size_bytes', 'pod')} > 0.95`,
    for: '2m',
    isCritical: true,
    summary: `The volume of {{ $labels.pod }} of ${IT} is {{ $value | humanizePercentage }} full`,
  },
  BatonAtRisk: {
    expr: `${of('baton_condition{condition=~"DataAtRisk|NodeShared|DrainBlocked"}', 'condition')} == 1`,
    for: '15m',
    summary: `${IT} has {{ $labels.condition }}: ${reasonOf('$labels.condition')}`,
  },
  BatonBackupsAtRisk: {
    expr: isTrue('BackupsAtRisk'),
    for: '15m',
    summary: `The backups of ${IT} are at risk: ${reasonOf('"BackupsAtRisk"')}`,
  },
  BatonBackupOverdue: {
    expr: `time() - ${of('baton_backup_due_timestamp_seconds')} > 6 * 3600`,
    for: '15m',
    summary: `A backup of ${IT} was due {{ $value | humanizeDuration }} ago`,
  },
  BatonCertificateExpiring: {
    // Baton replaces each of its own while a twelfth of its life is left, at the latest.
    expr: `min by (${SUBJECT}, certificate) (${LEFT} < ${LIFE} / 15)`,
    for: '5m',
    summary: `The {{ $labels.certificate }} certificate of ${IT} has {{ $value | humanizeDuration }} left`,
  },
  BatonMirrorSplitBrain: {
    expr: poolImages('split_brain'),
    for: '5m',
    isCritical: true,
    summary: `Pool {{ $labels.pool }} of ${IT} has {{ $value }} images in split-brain`,
  },
  BatonMirrorStale: {
    expr: poolImages('stale'),
    for: '10m',
    summary: `Pool {{ $labels.pool }} of ${IT} has {{ $value }} images that are not being mirrored`,
  },
  BatonMirrorLagging: {
    expr: of('baton_mirror_pool_lag_seconds > 900 or baton_mirror_pool_lag_entries > 100000', 'pool'),
    for: '30m',
    summary: `The copies in pool {{ $labels.pool }} of ${IT} do not keep up`,
  },
  BatonMirrorCopyIsOld: {
    expr: `time() - ${of('baton_mirror_pool_oldest_copy_timestamp_seconds', 'pool')} > 25 * 3600`,
    for: '15m',
    summary: `A copy in pool {{ $labels.pool }} of ${IT} is {{ $value | humanizeDuration }} old`,
  },
  BatonMemberNotScraped: {
    expr: `count by (${SUBJECT}) (up{job=~"(.*/)?baton-members"} == 0) and ${isTrue('Ready')}`,
    for: '30m',
    summary: `Prometheus cannot scrape {{ $value }} members of ${IT}, so some alerts are silent`,
  },
};

const OF_OPERATOR: Record<string, Alert> = {
  BatonOperatorDown: {
    expr: `absent(baton_operator_active{${OPERATOR}} == 1)`,
    for: '2m',
    isCritical: true,
    summary: 'No operator works, so nothing fails over, and most other alerts are silent',
  },
  BatonReconcileErrors: {
    expr: `${reconciles(',result="error"')} / ${reconciles('')} > 0.1`,
    for: '15m',
    summary: '{{ $value | humanizePercentage }} of the reconciles of {{ $labels.queue }} fail',
  },
  BatonQueueBacklog: {
    expr: `sum by (namespace, queue) (baton_operator_queue_depth{${OPERATOR}}) > 100`,
    for: '15m',
    summary: '{{ $value }} objects wait in the queue {{ $labels.queue }}',
  },
};

function groupOf(name: string, alerts: Record<string, Alert>, description: string): object {
  const rules = Object.entries(alerts).map(([alert, { summary, isCritical, ...rule }]) => ({
    alert,
    ...rule,
    labels: { severity: isCritical ? 'critical' : 'warning' },
    annotations: { summary, description, runbook_url: `docs/troubleshooting.md#${alert.toLowerCase()}` },
  }));
  return { name, rules };
}

export const alertRules = {
  groups: [
    groupOf('baton-operator', OF_OPERATOR, "Read the operator's log."),
    groupOf('baton', OF_SUBJECTS, 'Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}'),
  ],
};
