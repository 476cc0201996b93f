import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pods } from '../../src/kube/kinds.ts';
import { awaitOperator } from '../../tools/lab/chart.ts';
import { inLab, podProcesses } from '../../tools/lab/lab.ts';
import { state } from '../../tools/lab/paths.ts';
import { api, kubectl, outputOf } from '../../tools/testbed/api.ts';
import { bundledClient, startClient } from '../../tools/testbed/clients.ts';

export const helm = (...args) => outputOf(inLab(['helm', ...args]), `helm ${args[0]}`, '', 200_000);

export async function upgradeChart(args) {
  await helm('upgrade', 'baton', 'charts/baton', '-n', 'baton-system', '--reuse-values', '--force-conflicts', ...args);
  await awaitOperator();
}

/** For `beforeAll`: the default namespace enforces the restricted Pod Security Standard until the file ends. */
export async function enforceRestricted() {
  const label = (suffix) =>
    kubectl(['label', '--overwrite', 'namespace', 'default', `pod-security.kubernetes.io/enforce${suffix}`]);
  await label('=restricted');
  return () => label('-');
}

/** Of one write on a new connection. */
export async function outcomeOfWrite(engine, credentials) {
  const client = startClient(1, { task: 'write', client: bundledClient(engine), credentials, patienceMs: 3000 });
  const [line] = await once(createInterface(client.stdout), 'line');
  client.stdin.end();
  await once(client, 'close');
  return JSON.parse(line).outcome === 'acknowledged' ? 'acknowledged' : 'failed';
}

/** The logs, objects and argument lists that hold this text. */
export async function placesShowing(text) {
  const logs = readdirSync(state.nodes).flatMap((node) => {
    const folder = join(state.nodes, node, 'var/log/pods');
    return readdirSync(folder).flatMap((pod) =>
      unlessGone(() => readdirSync(join(folder, pod), { recursive: true })).map((file) => join(folder, pod, file)),
    );
  });
  const processes = (await api().list(pods)).flatMap(({ metadata }) => podProcesses(metadata.uid));
  const places = {
    ...Object.fromEntries(
      logs.filter((file) => file.endsWith('.log')).map((file) => [file, unlessGone(() => readFileSync(file, 'utf8'))]),
    ),
    ...Object.fromEntries(processes.map(({ pid, command }) => [`process ${pid}`, command])),
    objects: await kubectl(['get', 'baton,events,pods,services,pvc', '-A', '-o', 'json']),
  };
  if (logs.length === 0 || processes.length === 0) throw new Error('There is nothing to search.');
  return Object.keys(places).filter((place) => places[place].includes(text));
}

function unlessGone(read) {
  try {
    return read();
  } catch (error) {
    if (error.code === 'ENOENT') return [];
    throw error;
  }
}
