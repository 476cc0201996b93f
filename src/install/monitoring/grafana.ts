/** The Grafana dashboard. */

interface Panel {
  title: string;
  type?: 'stat' | 'table';
  unit?: string;
  /** By their legends. */
  queries: Record<string, string>;
}

const CHOSEN = 'namespace=~"$namespace",name=~"$name"';
const SUBJECT = 'namespace, name';
const IT = '{{namespace}}/{{name}}';
const POD = '{{namespace}}/{{pod}}';
const POOL = `${IT} {{pool}}`;

const chosen = (name: string, more?: string): string => `${name}{${[CHOSEN, more].filter(Boolean).join()}}`;
const rateBy = (labels: string, series: string): string => `sum by (${labels}) (rate(${series}[$__rate_interval]))`;
const endedBy = (labels: string, series: string): string => `round(sum by (${labels}) (increase(${series}[1h])))`;
const quantile = (share: number, labels: string, histogram: string, range = '$__rate_interval'): string =>
  `histogram_quantile(${share}, sum by (le, ${labels}) (rate(${histogram}_bucket[${range}])))`;
/** A fleet has thousands of members, so a graph shows the worst. */
const worst = (series: string): string => `topk(20, ${series})`;
const byPool = (name: string): string => `max by (${SUBJECT}, pool) (${chosen(name)})`;
const list = (title: string, query: string, unit?: string): Panel => ({
  title,
  type: 'table',
  unit,
  queries: { '': query },
});

const FAULTS = [
  `${chosen('baton_condition', 'condition="Available",reason!="Stopped"')} == 0`,
  `${chosen('baton_condition', 'condition=~"Degraded|Stalled|DiskPressure|DrainBlocked|NodeShared|.*AtRisk"')} == 1`,
].join(' or ');
const POSITION = chosen('baton_member_position_entries');
const SET = `${SUBJECT}, component`;

const ROWS: Record<string, Panel[]> = {
  Fleet: [
    { title: 'Phases', type: 'stat', queries: { '{{phase}}': `count by (phase) (${chosen('baton_phase')})` } },
    list('What is wrong', `group by (${SUBJECT}, condition, reason) (${FAULTS})`),
    list('Open Operations', `max by (${SUBJECT}, state) (${chosen('baton_operations_open')})`),
    {
      title: 'Members that are not ready',
      queries: { [IT]: `sum by (${SUBJECT}) (${chosen('baton_members')} - baton_members_ready) > 0` },
    },
    {
      title: 'Changes of leader in an hour',
      queries: { [`${IT} {{change}}`]: `${endedBy(`${SUBJECT}, change`, chosen('baton_leader_changes_total'))} > 0` },
    },
    {
      title: 'Time of a change of leader, 90th percentile',
      unit: 's',
      queries: { '{{change}}': quantile(0.9, 'change', 'baton_leader_change_duration_seconds', '1h') },
    },
  ],
  Members: [
    list('Roles', `group by (namespace, pod, role) (${chosen('baton_member_role')})`),
    {
      title: 'Lag',
      unit: 'bytes',
      queries: {
        '{{namespace}}/{{member}}': worst(`max by (namespace, member) (${chosen('baton_member_lag_bytes')})`),
      },
    },
    {
      title: 'Entries behind the furthest member, or scraped earlier',
      queries: { [POD]: worst(`max by (${SET}) (${POSITION}) - on (${SET}) group_right ${POSITION}`) },
    },
    { title: 'Connections', queries: { [POD]: worst(chosen('baton_member_connections')) } },
    { title: "Brokers' sessions", queries: { [POD]: worst(chosen('baton_member_sessions')) } },
    {
      title: 'Volumes',
      unit: 'percentunit',
      queries: { [POD]: worst(`${chosen('baton_member_volume_used_bytes')} / baton_member_volume_size_bytes`) },
    },
  ],
  'Backups and certificates': [
    list(
      'Age of the last good backup',
      `time() - max by (${SUBJECT}) (${chosen('baton_backup_last_success_timestamp_seconds')})`,
      's',
    ),
    { title: 'Backups in an hour', queries: { '{{phase}}': endedBy('phase', 'baton_backups_finished_total') } },
    list(
      'Certificates that expire first',
      `bottomk(20, min by (${SUBJECT}, certificate) (${chosen('baton_certificate_expiry_timestamp_seconds')})) - time()`,
      's',
    ),
  ],
  'Mirrored pools': [
    list("Ceph's verdict", `group by (${SUBJECT}, pool, part, health) (${chosen('baton_mirror_pool_health')})`),
    {
      title: 'Images',
      queries: { [`${POOL} {{state}}`]: `max by (${SUBJECT}, pool, state) (${chosen('baton_mirror_pool_images')})` },
    },
    {
      title: 'Lag of the worst copy',
      queries: {
        [`${POOL}, seconds`]: byPool('baton_mirror_pool_lag_seconds'),
        [`${POOL}, entries`]: byPool('baton_mirror_pool_lag_entries'),
      },
    },
  ],
  Operator: [
    { title: 'Working', type: 'stat', queries: { '{{namespace}}': 'max by (namespace) (baton_operator_active)' } },
    {
      title: 'Reconciles',
      unit: 'ops',
      queries: { '{{queue}} {{result}}': `${rateBy('queue, result', 'baton_operator_reconciles_total')} > 0` },
    },
    {
      title: 'Time of a reconcile, 99th percentile',
      unit: 's',
      queries: { '{{queue}}': quantile(0.99, 'queue', 'baton_operator_reconcile_duration_seconds') },
    },
    { title: 'Queues', queries: { '{{queue}}': 'sum by (queue) (baton_operator_queue_depth)' } },
    {
      title: 'API calls',
      unit: 'reqps',
      queries: { '{{verb}} {{result}}': rateBy('verb, result', 'baton_operator_api_requests_total') },
    },
    {
      title: 'Time of an API call, 99th percentile',
      unit: 's',
      queries: { '{{verb}}': quantile(0.99, 'verb', 'baton_operator_api_request_duration_seconds') },
    },
    {
      title: 'Operations in an hour',
      queries: { '{{verb}} {{phase}}': `${endedBy('verb, phase', 'baton_operations_finished_total')} > 0` },
    },
    {
      title: 'Memory',
      unit: 'bytes',
      queries: { [POD]: 'process_resident_memory_bytes and on (namespace, pod) baton_operator_active' },
    },
  ],
};

const datasource = { type: 'prometheus', uid: '${datasource}' };
const [COLUMNS, WIDTH, HEIGHT] = [3, 8, 8];

function panelOf({ title, type, unit, queries }: Panel, index: number, top: number): object {
  const isTable = type === 'table';
  return {
    type: type ?? 'timeseries',
    title,
    datasource,
    gridPos: { x: (index % COLUMNS) * WIDTH, y: top + Math.floor(index / COLUMNS) * HEIGHT, w: WIDTH, h: HEIGHT },
    fieldConfig: {
      defaults: { unit, ...(type === 'stat' && { color: { mode: 'fixed', fixedColor: 'text' } }) },
      overrides: [],
    },
    options: type === 'stat' ? { textMode: 'value_and_name', graphMode: 'none' } : {},
    targets: Object.entries(queries).map(([legendFormat, expr], at) => ({
      refId: 'ABCD'[at],
      expr,
      ...(isTable ? { format: 'table' } : { legendFormat }),
      instant: type !== undefined,
    })),
    transformations: isTable
      ? [{ id: 'organize', options: { excludeByName: { Time: true, Value: queries['']?.startsWith('group ') } } }]
      : undefined,
  };
}

function allPanels(): object[] {
  let top = 0;
  return Object.entries(ROWS).flatMap(([title, panels]) => {
    const y = top;
    top += 1 + Math.ceil(panels.length / COLUMNS) * HEIGHT;
    const heading = { type: 'row', title, gridPos: { x: 0, y, w: COLUMNS * WIDTH, h: 1 } };
    return [heading, ...panels.map((panel, index) => panelOf(panel, index, y + 1))];
  });
}

function variable(name: string, series: string): object {
  const any = { includeAll: true, multi: true, allValue: '.+', current: { text: 'All', value: '$__all' } };
  return { type: 'query', name, datasource, query: `label_values(${series}, ${name})`, refresh: 2, sort: 1, ...any };
}

export const grafanaDashboard = {
  uid: 'baton',
  title: 'Baton',
  schemaVersion: 39,
  refresh: '30s',
  time: { from: 'now-3h', to: 'now' },
  templating: {
    list: [
      { type: 'datasource', name: 'datasource', query: 'prometheus' },
      variable('namespace', 'baton_info'),
      variable('name', 'baton_info{namespace=~"$namespace"}'),
    ],
  },
  panels: allPanels().map((panel, index) => ({ id: index + 1, ...panel })),
};
