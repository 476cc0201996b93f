import { z } from 'zod';
import type { Listener } from '../../api/tiers.ts';
import type { Api } from './api.ts';

const listeners = z.array(
  z.object({
    type: z.string(),
    name: z.string(),
    enable: z.boolean().default(true),
    bind: z.union([z.string(), z.number()]),
  }),
);
const gateways = z.array(z.object({ name: z.string(), status: z.string() }));

const OVER_UDP = ['quic', 'udp', 'dtls'];

function portsOf(found: z.infer<typeof listeners>, gateway?: string): Listener[] {
  return found.flatMap(({ type, name, enable, bind }): Listener[] => {
    const port = Number(String(bind).split(':').at(-1));
    const isReachable = enable && port > 0 && !/^(127\.|\[?::1\]?:)/.test(String(bind));
    const words = `${gateway ?? ''}-${type}-${name}`.toLowerCase().slice(0, 52);
    const label = words.match(/[a-z0-9]+/g)?.join('-') ?? '';
    return isReachable ? [{ name: label, port, protocol: OVER_UDP.includes(type) ? 'UDP' : 'TCP' }] : [];
  });
}

/** The listeners and running gateways, as ports that one Service can have: none shares a name or a number. */
export async function readListeners(api: Api, signal: AbortSignal): Promise<Listener[]> {
  const found = portsOf(await api.get('/listeners', listeners, signal));
  for (const { name, status } of await api.get('/gateways', gateways, signal)) {
    if (status === 'running')
      found.push(...portsOf(await api.get(`/gateways/${name}/listeners`, listeners, signal), name));
  }
  const sorted = found.toSorted((a, b) => a.port - b.port || (a.name < b.name ? -1 : 1));
  const distinct = sorted.filter(
    (one) => one === sorted.find(({ port, protocol }) => port === one.port && protocol === one.protocol),
  );
  return distinct.map((one) =>
    one === distinct.find(({ name }) => name === one.name) ? one : { ...one, name: `${one.name}-${one.port}` },
  );
}
