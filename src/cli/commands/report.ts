import { rmSync } from 'node:fs';
import { stringify } from 'yaml';
import manifest from '../../../package.json' with { type: 'json' };
import { API_VERSION } from '../../api/schema.ts';
import { messageOf } from '../../base/logger.ts';
import { timeOf } from '../../control/conditions.ts';
import { kindOf } from '../../kube/kinds.ts';
import type { KubeObject, Pod } from '../../kube/objects.ts';
import { keyOf } from '../../kube/objects.ts';
import { readAgents } from '../agents.ts';
import type { Api } from '../api.ts';
import { openApi } from '../api.ts';
import { Archive } from '../bug-report/archive.ts';
import type { Inventory } from '../bug-report/inventory.ts';
import { takeInventory } from '../bug-report/inventory.ts';
import { Redactor } from '../bug-report/redaction.ts';
import { CliError } from '../errors.ts';
import type { ApiFlags } from '../flags.ts';
import { interruption } from '../interruption.ts';
import { print, warn } from '../output/streams.ts';
import { readToEnd } from '../pod-logs.ts';
import { loadTarget, parseTarget, probeClusters } from '../target.ts';

interface ReportFlags extends ApiFlags {
  allNamespaces?: boolean;
  file?: string;
  tail?: number;
}

const DEFAULT_TAIL = 5000;
const MAX_LOG_BYTES = 20 * 2 ** 20;
const PODS_AT_ONCE = 8;

const folderOf = ({ metadata }: KubeObject): string =>
  metadata.namespace ? `namespaces/${metadata.namespace}` : 'cluster';

/** Every container that has run, and its run before if it has restarted. */
function logsOf({ status }: Pod): { container: string; previous?: true }[] {
  return [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])].flatMap(
    ({ name: container, state, restartCount }) => [
      ...(state?.waiting && restartCount === 0 ? [] : [{ container }]),
      ...(restartCount > 0 ? [{ container, previous: true as const }] : []),
    ],
  );
}

async function fill(archive: Archive, api: Api, inventory: Inventory, tailLines: number): Promise<void> {
  const { objects, members, operators, secrets = [], gaps } = inventory;
  const redactor = new Redactor(secrets, objects);
  const yamlOf = (value: unknown): string => stringify(redactor.value(value), { lineWidth: 0 });

  const files = new Map<string, string>();
  for (const object of objects) {
    const name = `${folderOf(object)}/${kindOf(object).plural}.yaml`;
    files.set(name, `${files.get(name) ?? ''}---\n${yamlOf(object)}`);
  }
  for (const [name, text] of files) await archive.add(name, text);

  const addPod = async (pod: Pod): Promise<void> => {
    const { name, namespace = '' } = pod.metadata;
    const folder = `${folderOf(pod)}/pods/${name}`;
    const reading = operators.includes(pod) ? undefined : (await readAgents(api, [pod])).get(name);
    if (reading?.observation) await archive.add(`${folder}/agent.yaml`, yamlOf(reading));
    if (reading?.silence) gaps.push(`the agent of ${keyOf(pod)}: ${reading.silence}`);
    const addLog = async (log: ReturnType<typeof logsOf>[number]): Promise<void> => {
      const file = `${log.container}${log.previous ? '.previous' : ''}.log`;
      const request = { name, namespace, log: { ...log, tailLines, limitBytes: MAX_LOG_BYTES, timestamps: true } };
      let text = '';
      await readToEnd(api, request, (line) => (text += `${line}\n`)).catch((error: unknown) =>
        gaps.push(`${file} of ${keyOf(pod)}: ${messageOf(error)}`),
      );
      if (text !== '') await archive.add(`${folder}/${file}`, redactor.text(text));
    };
    if (tailLines > 0) await Promise.all(logsOf(pod).map(addLog));
  };
  const waiting = [...operators, ...members];
  const total = waiting.length;
  warn(`Reading ${total} pods.`);
  const progress = setInterval(() => warn(`Reading pods: ${waiting.length} of ${total} are yet to begin.`), 5000);
  const work = async (): Promise<void> => {
    for (let pod = waiting.shift(); pod; pod = waiting.shift()) await addPod(pod);
  };
  await Promise.all(Array.from({ length: PODS_AT_ONCE }, work)).finally(() => clearInterval(progress));

  const about = { format: 1, cli: manifest.version, node: process.version, time: timeOf(new Date()), missing: gaps };
  await archive.add('report.yaml', yamlOf(about));
  await archive.close();
}

export async function report(text: string | undefined, flags: ReportFlags): Promise<void> {
  if (text !== undefined && flags.allNamespaces) throw new CliError('a target is in one namespace: leave -A out');
  if (flags.file === '-') throw new CliError('--file: an archive is not printed. Name a file');
  const api = await openApi(flags);
  const namespace = flags.allNamespaces ? undefined : api.namespace;
  const target = text === undefined ? undefined : await loadTarget(api, parseTarget(text));
  if (!target) await probeClusters(api.client, namespace);
  const file = flags.file ?? `baton-report-${timeOf(new Date()).replace(/[-:]/g, '')}.tar.gz`;
  const archive = new Archive(file);
  const signal = interruption();
  const interrupted = new Promise<false>((resolve) => signal.addEventListener('abort', () => resolve(false)));
  const write = async (): Promise<Inventory> => {
    const inventory = await takeInventory(api, namespace, target);
    await fill(archive, api, inventory, flags.tail ?? DEFAULT_TAIL);
    return inventory;
  };
  let inventory: Inventory | false = false;
  try {
    inventory = await Promise.race([write(), interrupted]);
  } finally {
    if (!inventory) rmSync(file);
  }
  if (!inventory) return;
  const { objects, gaps, secrets } = inventory;
  if (!objects.some(({ apiVersion }) => apiVersion === API_VERSION))
    warn(`Note: Baton has nothing in ${namespace ?? 'any namespace'}, so this is only about the operator.`);
  if (gaps.length > 0)
    warn(`Note: ${gaps.length} things could not be read, and report.yaml lists them. The first: ${gaps[0]}`);
  if (!secrets) warn('Note: Secrets could not be read, so only what looks like a secret was taken out.');
  const caution = flags.tail === 0 ? '' : '. Logs can quote your data, so read them before you share this';
  warn(`Wrote ${archive.count} files${caution}:`);
  print(file);
}
