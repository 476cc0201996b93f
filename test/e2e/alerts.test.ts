// promtool evaluates the rules as the chart renders them, on made-up series.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { expose } from '../../src/base/exposition.ts';
import { subjectsOf } from '../../src/control/subjects.ts';
import { adviserFrom } from '../../src/dashboard/advice.ts';
import { verdictOn } from '../../src/dashboard/verdict.ts';
import { stateSamples } from '../../src/operator/metrics/state.ts';
import { promtool } from '../../tools/testbed/prometheus.ts';
import { clusterIn } from '../cli/dashboard.ts';
import { scratch } from '../cli/mock-api.ts';
import { alerts } from '../monitoring.ts';
import { helm } from './security.ts';

const DOCS = 'https://wiki.example.com/baton';
const SUBJECT = { namespace: 'shop', kind: 'Cluster', name: 'orders' };
const IT = 'Cluster shop/orders';

async function render(values) {
  const all = { image: { repository: 'baton', tag: '1' }, ...values };
  const text = await helm('template', 'baton', 'charts/baton', '-n', 'ops', '--set-json', JSON.stringify(all));
  const objects = parseAllDocuments(text).flatMap((one) => one.toJSON() ?? []);
  return objects.filter(({ kind }) => /PodMonitor|PrometheusRule|ConfigMap/.test(kind));
}

/** A number stands for two hours of it, a sample a minute. */
function series(name, labels, values) {
  const pairs = Object.entries(labels).map(([label, value]) => `${label}="${String(value)}"`);
  return { series: `baton_${name}{${pairs.join()}}`, values: typeof values === 'number' ? `${values}+0x120` : values };
}
const own = (name, values, labels = {}) => series(name, { ...SUBJECT, ...labels }, values);
const condition = (type, reason, values = 1) => own('condition', values, { condition: type, reason });
const phase = (name) => own('phase', 1, { phase: name });
const operator = (name, values, labels = {}) => series(name, { namespace: 'ops', ...labels }, values);
const images = (state, count) => own('mirror_pool_images', count, { pool: 'rbd', state });
const changes = (change, values, pod = 'a') => own('leader_changes_total', values, { change, pod });
const volume = (used) => [
  own('member_volume_used_bytes', used, { pod: 'p' }),
  own('member_volume_size_bytes', 100, { pod: 'p' }),
];
const certificate = (start, expiry) =>
  Object.entries({ start, expiry }).map(([end, at]) =>
    own(`certificate_${end}_timestamp_seconds`, Number(at), { certificate: 'serving' }),
  );
const reconciles = (errors) =>
  Object.entries({ error: errors, success: 100 - errors }).map(([result, step]) =>
    operator('operator_reconciles_total', `0+${step}x120`, { queue: 'members', result }),
  );
const unscraped = (job) => ({ series: own('up', 0, { job }).series.replace('baton_', ''), values: '0+0x120' });
const DOWN = [condition('Available', 'NoQuorum', 0), own('has_been_ready', 1)];

/** Each fires at that minute and not in the one before, and never for the series under `quiet`. */
const CASES = {
  BatonUnavailable: {
    // Its reason changes halfway.
    firing: [
      condition('Available', 'Fencing', '0 stale'),
      condition('Available', 'NoQuorum', '_ 0 0'),
      own('has_been_ready', 1),
      phase('Failed'),
    ],
    alsoFiring: [
      [condition('Available', 'MixedDatasets', 0), own('has_been_ready', 0), phase('Creating')],
      `${IT} does not serve: MixedDatasets`,
    ],
    minute: 1,
    summary: `${IT} does not serve: NoQuorum`,
    quiet: [
      [...DOWN, phase('Stopped')],
      [...DOWN, phase('Creating')],
      [...DOWN, phase('Updating'), condition('Ready', 'Starting', 0)],
      [condition('Available', 'CephNotReady', 0), own('has_been_ready', 1), phase('Updating')],
      [condition('Available', 'ReadingVolumes', 0), own('has_been_ready', 0), phase('Failed')],
      [condition('Available', 'Serving'), own('has_been_ready', 1)],
    ],
  },
  BatonDegraded: {
    firing: [condition('Degraded', 'WritingAlone')],
    minute: 5,
    summary: `${IT} is degraded: WritingAlone`,
    quiet: [[condition('Degraded', 'MembersDown'), ...DOWN], [condition('Degraded', 'Healthy', 0)]],
  },
  BatonStalled: {
    firing: [condition('Stalled', 'RolloutBlocked')],
    minute: 5,
    summary: `${IT} waits for you: RolloutBlocked`,
    quiet: [[condition('Reconciling', 'Rolling')]],
  },
  BatonChangeIsSlow: {
    firing: [phase('Updating'), condition('UpToDate', 'HandoverFailed', 0)],
    minute: 60,
    summary: `${IT} has been changing for an hour: HandoverFailed`,
    quiet: [[phase('Updating'), condition('Stalled', 'Vetoed')], [phase('Running')]],
  },
  BatonOperationBlocked: {
    firing: [own('operations_open', 1, { state: 'Blocked' })],
    minute: 10,
    summary: `An Operation on ${IT} is blocked`,
    quiet: [[own('operations_open', 1, { state: 'Running' })]],
  },
  BatonLeaderFlapping: {
    // The Lease moves before the third.
    firing: [changes('failover', '0+0x39 1 2+0x20'), changes('failover', '0+0x44 1+0x20', 'b')],
    minute: 45,
    summary: `${IT} has lost its leader 3 times in 30 minutes`,
    quiet: [[changes('handover', '0+1x120')], [changes('election', '0+0x39 1 2+0x80')]],
  },
  BatonReplicationLag: {
    firing: [own('member_lag_bytes', 2 ** 30, { member: 'm' })],
    minute: 10,
    labels: { member: 'm' },
    summary: `m of ${IT} is 1GiB behind`,
    quiet: [[own('member_lag_bytes', 2 ** 28, { member: 'm' })]],
  },
  BatonVolumeFilling: {
    firing: [condition('DiskPressure', 'VolumeFilling')],
    minute: 15,
    summary: `${IT} is short of disk: VolumeFilling`,
    quiet: [[condition('DiskPressure', 'VolumeFilling', '1+0x10 stale')]],
  },
  BatonVolumeAlmostFull: {
    firing: volume(97),
    minute: 2,
    labels: { pod: 'p' },
    summary: `The volume of p of ${IT} is 97% full`,
    quiet: [volume(95)],
  },
  BatonAtRisk: {
    firing: [condition('NodeShared', 'QuorumOnOneNode')],
    minute: 15,
    labels: { condition: 'NodeShared' },
    summary: `${IT} has NodeShared: QuorumOnOneNode`,
    quiet: [[condition('BackupsAtRisk', 'NoBackup')]],
  },
  BatonBackupsAtRisk: {
    firing: [condition('BackupsAtRisk', 'ArchiveGap')],
    minute: 15,
    summary: `The backups of ${IT} are at risk: ArchiveGap`,
    quiet: [[condition('DataAtRisk', 'ClaimDeleted')]],
  },
  BatonBackupOverdue: {
    firing: [own('backup_due_timestamp_seconds', -7 * 3600)],
    minute: 15,
    summary: `A backup of ${IT} was due 7h 15m 0s ago`,
    quiet: [[own('backup_due_timestamp_seconds', -3600)]],
  },
  BatonCertificateExpiring: {
    firing: certificate(-89 * 86_400, 86_700),
    minute: 5,
    labels: { certificate: 'serving' },
    summary: `The serving certificate of ${IT} has 1d 0h 0m 0s left`,
    quiet: [certificate(0, 86_400), certificate(-3345 * 86_400, 305 * 86_400)],
  },
  BatonMirrorSplitBrain: {
    firing: [images('split_brain', 2)],
    minute: 5,
    labels: { pool: 'rbd' },
    summary: `Pool rbd of ${IT} has 2 images in split-brain`,
    quiet: [[images('split_brain', 0), images('stale', 2)]],
  },
  BatonMirrorStale: {
    firing: [images('stale', 2)],
    minute: 10,
    labels: { pool: 'rbd' },
    summary: `Pool rbd of ${IT} has 2 images that are not being mirrored`,
    quiet: [[images('stale', 0), images('starting', 2)]],
  },
  BatonMirrorLagging: {
    firing: [
      own('mirror_pool_lag_seconds', 5, { pool: 'rbd' }),
      own('mirror_pool_lag_entries', 200_000, { pool: 'rbd' }),
    ],
    minute: 30,
    labels: { pool: 'rbd' },
    summary: `The copies in pool rbd of ${IT} do not keep up`,
    quiet: [[own('mirror_pool_lag_seconds', 900, { pool: 'rbd' })]],
  },
  BatonMirrorCopyIsOld: {
    firing: [own('mirror_pool_oldest_copy_timestamp_seconds', -26 * 3600, { pool: 'rbd' })],
    minute: 15,
    labels: { pool: 'rbd' },
    summary: `A copy in pool rbd of ${IT} is 1d 2h 15m 0s old`,
    quiet: [[own('mirror_pool_oldest_copy_timestamp_seconds', -24 * 3600, { pool: 'rbd' })]],
  },
  BatonMemberNotScraped: {
    firing: [unscraped('ops/baton-members'), condition('Ready', 'Ready')],
    minute: 30,
    summary: `Prometheus cannot scrape 1 members of ${IT}, so some alerts are silent`,
    quiet: [
      [unscraped('baton-members'), condition('Ready', 'MembersNotReady', 0)],
      [unscraped('other'), condition('Ready', 'Ready')],
    ],
  },
  BatonOperatorDown: {
    firing: [operator('operator_active', 0), operator('operator_active', 1, { namespace: 'other' })],
    minute: 2,
    about: {},
    summary: 'No operator works, so nothing fails over, and most other alerts are silent',
    quiet: [
      [operator('operator_active', '1 0+0x120', { pod: 'a' }), operator('operator_active', '0 1+0x120', { pod: 'b' })],
    ],
  },
  BatonReconcileErrors: {
    firing: reconciles(50),
    minute: 16,
    about: { namespace: 'ops', queue: 'members' },
    summary: '50% of the reconciles of members fail',
    quiet: [reconciles(5)],
  },
  BatonQueueBacklog: {
    firing: [operator('operator_queue_depth', 400, { queue: 'members' })],
    minute: 15,
    about: { namespace: 'ops', queue: 'members' },
    summary: '400 objects wait in the queue members',
    quiet: [[operator('operator_queue_depth', 100, { queue: 'members' })]],
  },
};

function testsOf({ alert: alertname, labels: severity }) {
  const { firing, alsoFiring, minute, about = SUBJECT, labels, summary, quiet } = CASES[alertname];
  const description = about === SUBJECT ? 'Run: baton status Cluster/orders -n shop' : "Read the operator's log.";
  const annotations = { summary, description, runbook_url: `${DOCS}/troubleshooting.md#${alertname.toLowerCase()}` };
  const fired = { exp_labels: { ...about, ...labels, ...severity }, exp_annotations: annotations };
  const at = (when, ...exp_alerts) => ({ eval_time: `${when}m`, alertname, exp_alerts });
  return [
    { interval: '1m', input_series: firing, alert_rule_test: [at(minute - 1), at(minute, fired)] },
    ...(alsoFiring
      ? [
          {
            interval: '1m',
            input_series: alsoFiring[0],
            alert_rule_test: [at(minute, { ...fired, exp_annotations: { ...annotations, summary: alsoFiring[1] } })],
          },
        ]
      : []),
    ...quiet.map((input_series) => ({ interval: '1m', input_series, alert_rule_test: [at(minute), at(minute + 10)] })),
  ];
}

test('every alert fires when it should, says what is wrong, and is quiet in the cases next to that', async () => {
  expect(Object.keys(CASES).toSorted()).toEqual(alerts.map(({ alert }) => String(alert)).toSorted());
  const [{ spec }] = await render({ monitoring: { alerts: true, docsUrl: `${DOCS}/` } });
  const { write } = scratch();
  const rules = write('rules.json', spec);
  expect(await promtool(['check', 'rules', rules])).toContain(`${alerts.length} rules`);
  const suite = write('tests.json', { rule_files: [rules], tests: alerts.flatMap(testsOf) });
  expect(await promtool(['test', 'rules', suite])).toContain('SUCCESS');
});

test('BatonUnavailable fires for just those objects that the dashboard shows as down', async () => {
  const advise = adviserFrom(readFileSync('docs/troubleshooting.md', 'utf8'));
  const none = { get: () => undefined, indexed: () => [] };
  const cases = ['Creating', 'Updating', 'Failed', 'Stopping', 'Deleting'].flatMap((inPhase) =>
    ['NoQuorum', 'MixedDatasets', 'CephNotReady', 'Applying'].flatMap((reason) =>
      ['Starting', 'MembersNotReady'].flatMap((unready) =>
        [true, false].map((hasBeenReady) => {
          const faults = { Available: { reason, message: 'm' }, Ready: { reason: unready, message: 'm' } };
          const [object, set] = clusterIn('c', inPhase, { faults, status: { hasBeenReady } });
          const [subject] = subjectsOf([], [{ ...object, kind: 'RbdMirror' }], [set]);
          const { severity } = verdictOn({ subject, open: [], changes: [], advise, now: Date.now() });
          const page = expose(stateSamples(subject, { secrets: none, operations: none }));
          const lines = [...page.matchAll(/^(baton_.*) (\d+)$/gm)];
          const exp_samples = [{ labels: '{}', value: severity === 'down' ? 1 : 0 }];
          return {
            name: `${inPhase}, ${reason}, ${unready}, hasBeenReady: ${hasBeenReady}`,
            input_series: lines.map(([, name, value]) => ({ series: name, values: `${value}+0x5` })),
            promql_expr_test: [
              {
                expr: 'count(ALERTS{alertname="BatonUnavailable",alertstate="firing"}) or vector(0)',
                eval_time: '5m',
                exp_samples,
              },
            ],
          };
        }),
      ),
    ),
  );
  const { write } = scratch();
  const rules = write('rules.json', {
    groups: [{ name: 'one', rules: alerts.filter(({ alert }) => alert === 'BatonUnavailable') }],
  });
  const suite = write('tests.json', { rule_files: [rules], tests: cases.map((one) => ({ interval: '1m', ...one })) });
  expect(await promtool(['test', 'rules', suite])).toContain('SUCCESS');
});

test('the chart adds nothing for monitoring unless asked, and a second release only what is its own', async () => {
  const { monitoring } = parse(/```\n(monitoring:[^]*?)```/.exec(readFileSync('docs/monitoring.md', 'utf8'))[1]);
  const [none, first, second] = await Promise.all(
    [{}, { monitoring }, { monitoring, shared: false, watchNamespaces: ['shop'] }].map(render),
  );
  expect(none).toEqual([]);
  expect(first.map(({ kind, metadata }) => `${kind} ${metadata.name} ${metadata.labels.release}`)).toEqual([
    'ConfigMap baton-dashboard kube-prometheus-stack',
    'PodMonitor baton-members kube-prometheus-stack',
    'PodMonitor baton-operator kube-prometheus-stack',
    'PrometheusRule baton kube-prometheus-stack',
  ]);
  expect(JSON.parse(first[0].data['baton.json']).title).toBe('Baton');
  expect(first[1].spec.namespaceSelector).toEqual({ any: true });
  expect(second.map(({ spec }) => spec)).toMatchObject([
    { namespaceSelector: { matchNames: ['shop'] } },
    { namespaceSelector: { matchNames: ['ops'] } },
    { groups: [{ name: 'baton-operator' }] },
  ]);
});
