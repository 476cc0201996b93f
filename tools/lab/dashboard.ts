/** `baton ui` in the control plane's network, relayed to this machine's loopback through a unix socket. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { kubeconfigPath } from './cluster/credentials.ts';
import { inControlNetwork } from './cluster/network.ts';
import { assertUp } from './guards.ts';
import { stateDirectory } from './paths.ts';
import { destroyGroup } from './system/cgroups.ts';
import { assertRunning, daemonScript, ensureDaemon, logPath } from './system/daemons.ts';
import { waitFor } from './system/wait.ts';

const DAEMON = { server: 'ui', inner: 'ui-inner-relay', outer: 'ui-outer-relay' };
const SOCKET = join(stateDirectory, 'ui.sock');

/** Gives what the daemon printed to say that it listens. */
async function start(name: string, argv: string[], announcement: RegExp): Promise<string> {
  rmSync(logPath(name), { force: true });
  await ensureDaemon(name, argv);
  const said = (): string | undefined => announcement.exec(readFileSync(logPath(name), 'utf8'))?.[1];
  await waitFor(`the lab's ${name} to listen`, 60_000, () => {
    assertRunning(name);
    return said() === undefined ? 'it has not said so' : undefined;
  });
  return said() ?? '';
}

export async function uiStop(): Promise<void> {
  for (const name of Object.values(DAEMON)) await destroyGroup(name);
}

/** Starts it anew, from the present source, and gives its URL. */
export async function uiUp(): Promise<string> {
  assertUp();
  await uiStop();
  const server = inControlNetwork(['env', `KUBECONFIG=${kubeconfigPath('admin')}`, 'baton', 'ui']);
  const url = new URL(await start(DAEMON.server, server, /(http:\S+)\n/));
  [, url.port] = await Promise.all([
    start(DAEMON.inner, inControlNetwork(daemonScript('relay', SOCKET, url.host)), /(listening)/),
    start(DAEMON.outer, daemonScript('relay', '127.0.0.1:0', SOCKET), /"port":(\d+)}/),
  ]);
  return url.href;
}
