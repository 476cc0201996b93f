/** `baton ui`. */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { messageOf } from '../base/logger.ts';
import type { Api } from '../cli/api.ts';
import { openApi, unlessForbidden } from '../cli/api.ts';
import { CliError } from '../cli/errors.ts';
import type { ApiFlags } from '../cli/flags.ts';
import { interruption } from '../cli/interruption.ts';
import { print, warn } from '../cli/output/streams.ts';
import { probeClusters } from '../cli/target.ts';
import { adviserFrom } from './advice.ts';
import { Fleet } from './fleet.ts';
import type { Assets } from './server.ts';
import { createDashboardServer } from './server.ts';

const TYPES = { 'index.html': 'text/html', 'main.js': 'text/javascript', 'style.css': 'text/css' };

/** The bundler puts these beside the CLI. */
const bundled = (name: string): Buffer => readFileSync(new URL(`page/${name}`, import.meta.url));

const readAssets = (): Assets =>
  new Map(Object.entries(TYPES).map(([name, type]) => [name, { type: `${type}; charset=utf-8`, body: bundled(name) }]));

/** Undefined for all of them, which is the default for a user who may see all. */
async function namespaceToShow({ client, namespace, isNamespaceGiven }: Api): Promise<string | undefined> {
  if (!isNamespaceGiven && (await unlessForbidden(probeClusters(client, undefined)))) return undefined;
  await probeClusters(client, namespace);
  return namespace;
}

export async function ui(flags: ApiFlags & { port?: number }): Promise<void> {
  const api = await openApi(flags);
  const namespace = await namespaceToShow(api);
  const [token, signal] = [randomBytes(24).toString('base64url'), interruption()];
  // The commands that the page offers name the context, since the current one may change before they are pasted.
  const fleet = new Fleet(
    {
      api,
      flags: { ...flags, context: api.context },
      namespace,
      advise: adviserFrom(String(bundled('troubleshooting.md'))),
    },
    signal,
  );
  const server = createDashboardServer(fleet, readAssets(), token).listen(flags.port ?? 0, '127.0.0.1');
  await once(server, 'listening').catch((error: unknown) => {
    throw new CliError(`--port: cannot listen (${messageOf(error)}). Choose another, or leave it out for a free one`);
  });
  warn(`Showing ${namespace === undefined ? 'every namespace' : `the namespace ${namespace}`} until Ctrl-C. Open:`);
  print(`http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`);
  await once(signal, 'abort');
}
