/** Prometheus in the control plane's network, with the chart's own configuration and rules. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { waitFor } from '../../src/check/waiting.ts';
import { Watch } from '../../src/dashboard/watch.ts';
import type { prometheusConfig } from '../../src/install/monitoring/scraping.ts';
import { podLabel } from '../../src/install/monitoring/scraping.ts';
import { pods } from '../../src/kube/kinds.ts';
import type { Pod } from '../../src/kube/objects.ts';
import { kubeconfigPath } from '../lab/cluster/credentials.ts';
import { inLab } from '../lab/lab.ts';
import { repositoryRoot } from '../lab/paths.ts';
import { condaEnvironment } from '../lab/programs/conda.ts';
import { debianRoot } from '../lab/programs/debian.ts';
import { api, outputOf, run } from './api.ts';

const MONITORING_FILES = join(repositoryRoot, 'charts', 'baton', 'files', 'monitoring');

const ADDRESS = '127.0.0.1:9090';
/** Only its own web page uses these. */
const SCRIPTS =
  'bootstrap4 eonasdan-bootstrap-datetimepicker jquery jquery-hotkeys moment moment-timezone mustache popper.js rickshaw';

async function programNamed(name: string): Promise<string> {
  const unused = SCRIPTS.split(' ').map((script) => `libjs-${script}`);
  return join(await debianRoot({ prometheus: '2.42' }, unused), 'usr', 'bin', name);
}

export async function promtool(args: string[], input?: string): Promise<string> {
  return outputOf({ file: await programNamed('promtool'), args, env: {} }, `promtool ${args.join(' ')}`, input);
}

export interface Series {
  labels: Record<string, string>;
  value: number;
}

export interface Prometheus {
  query(expression: string): Promise<Series[]>;
  stop(): Promise<void>;
}

type Job = (typeof prometheusConfig)['scrape_configs'][number];

/** As Prometheus' own discovery describes each port of a pod. */
function targetsOf({ metadata, spec, status }: Pod): object[] {
  const ofPod = Object.entries(metadata.labels ?? {}).map(([label, value]) => [podLabel(label), value]);
  const ports = status?.podIP ? spec.containers.flatMap((container) => container.ports ?? []) : [];
  return ports.map(({ name, containerPort }) => ({
    targets: [`${status?.podIP}:${containerPort}`],
    labels: {
      ...(Object.fromEntries(ofPod) as object),
      __meta_kubernetes_namespace: metadata.namespace,
      __meta_kubernetes_pod_name: metadata.name,
      __meta_kubernetes_pod_container_port_name: name,
    },
  }));
}

/** Debian builds Prometheus without Kubernetes' discovery, so a file that follows the pods stands in for it. */
function fromFile({ kubernetes_sd_configs: [source], ...job }: Job, folder: string, signal: AbortSignal): object {
  const file = join(folder, `${job.job_name}.json`);
  const watch = new Watch({ client: api(), kind: pods, labelSelector: source?.selectors[0]?.label }, signal);
  watch.cache.onChange(() => {
    if (signal.aborted) return;
    writeFileSync(`${file}.draft`, JSON.stringify(watch.cache.all().flatMap(targetsOf)));
    renameSync(`${file}.draft`, file);
  });
  return { ...job, file_sd_configs: [{ files: [file] }] };
}

function fromKubeconfig(job: Job): object {
  const sources = job.kubernetes_sd_configs.map((source) => ({ ...source, kubeconfig_file: kubeconfigPath('admin') }));
  return { ...job, kubernetes_sd_configs: sources };
}

async function query(expression: string): Promise<Series[]> {
  const text = await run([
    await programNamed('promtool'),
    'query',
    'instant',
    '-o',
    'json',
    `http://${ADDRESS}`,
    expression,
  ]);
  const found = JSON.parse(text) as { metric: Series['labels']; value: [number, string] }[];
  return found.map(({ metric: labels, value }) => ({ labels, value: Number(value[1]) }));
}

/** It scrapes every second. */
export async function startPrometheus(build: 'Debian' | 'conda-forge'): Promise<Prometheus> {
  const [folder, stopped] = [mkdtempSync(join(tmpdir(), 'baton-prometheus-')), new AbortController()];
  const given = parse(readFileSync(join(MONITORING_FILES, 'prometheus.yaml'), 'utf8')) as typeof prometheusConfig;
  const config = {
    global: { scrape_interval: '1s', evaluation_interval: '1s' },
    rule_files: [join(MONITORING_FILES, 'alerts.yaml')],
    scrape_configs: given.scrape_configs.map((job) =>
      build === 'Debian' ? fromFile(job, folder, stopped.signal) : fromKubeconfig(job),
    ),
  };
  writeFileSync(join(folder, 'config.yaml'), stringify(config));
  const program =
    build === 'Debian'
      ? await programNamed('prometheus')
      : join(await condaEnvironment(['prometheus=2.34.0'], () => {}), 'bin', 'prometheus');
  const flags = ['--config.file=config.yaml', '--storage.tsdb.path=data', `--web.listen-address=${ADDRESS}`];
  const { file, args, env } = inLab(['setpriv', '--pdeathsig', 'KILL', program, ...flags, '--log.level=error']);
  const child = spawn(file, args, { env, cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
  const ended = once(child, 'exit');
  const answers = (): Promise<unknown> => {
    if (child.exitCode !== null) throw new Error('Prometheus has exited.');
    return query('vector(1)').catch(() => undefined);
  };
  await waitFor('Prometheus to answer', answers, { everyMs: 250 });
  return {
    query,
    async stop() {
      stopped.abort();
      child.kill('SIGKILL');
      await ended;
      rmSync(folder, { recursive: true });
    },
  };
}
