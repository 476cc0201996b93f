// Reaching an EMQX Cluster in the lab, as its clients and its administrator would.
import { execFile, spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { keyringName } from '../../src/api/names.ts';
import { fieldOf } from '../../src/control/secrets.ts';
import { apiKeyOf } from '../../src/engines/emqx/environment.ts';
import { secrets } from '../../src/kube/kinds.ts';
import { onNode } from '../../tools/lab/lab.ts';
import { api } from '../../tools/testbed/api.ts';

/** A fleet that connects through the application's Service, until the test ends. Gives a way to take its census. */
export async function startFleet(database, size, pod?) {
  const { host, username, password } = await database.credentials();
  const program = fileURLToPath(new URL('fleet-process.ts', import.meta.url));
  const { file, args, env } = onNode(1, [process.execPath, `--import=${import.meta.resolve('tsx')}`, program]);
  const child = spawn(file, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill());
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async (step) => {
    child.stdin.write(`${JSON.stringify(step)}\n`);
    const { value, done } = await answers.next();
    if (done) throw new Error('The fleet failed. Its error is printed above.');
    return JSON.parse(value);
  };
  await ask({ broker: { hosts: [...(pod ? [pod.status.podIP] : []), host], username, password }, start: size });
  return () => ask({});
}

/** Gives a way to GET from a pod's management API. */
export async function administer(cores) {
  const keyring = await api().get(secrets, { namespace: 'default', name: keyringName(cores.setName) });
  const keyringDirectory = mkdtempSync(join(tmpdir(), 'baton-emqx-key-'));
  writeFileSync(join(keyringDirectory, 'shared.key'), fieldOf(keyring, 'shared.key'));
  const key = apiKeyOf({ keyringDirectory });
  rmSync(keyringDirectory, { recursive: true });
  return async (pod, path) => {
    const url = `http://${pod.status.podIP}:18083/api/v5${path}`;
    const { file, args, env } = onNode(1, ['curl', '-sS', '--noproxy', '*', '--max-time', '10', '--config', '-', url]);
    const running = promisify(execFile)(file, args, { env });
    running.child.stdin.end(`user = "${key}"`);
    const { stdout } = await running;
    return path.startsWith('/configs') ? stdout : JSON.parse(stdout);
  };
}
