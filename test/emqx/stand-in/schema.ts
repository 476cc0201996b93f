// A small part of EMQX's schema. Like the whole, it refuses keys that it does not know.
import { z } from 'zod';

const some = (shape) => z.strictObject(shape).partial();
const known = (names) => Object.fromEntries(names.split(' ').map((name) => [name, z.unknown()]));
const size = z.union([z.int(), z.string().regex(/^\d+[KMG]B$/i)]);
const bind = z.union([z.int(), z.string().regex(/^(.*:)?\d+$/)]);
const listeners = z.record(z.string(), some({ bind, enable: z.boolean(), ...known('max_connections ssl_options') }));

const ROOTS = {
  node: some({ max_ports: z.int().min(1024), ...known('name cookie role data_dir dist_buffer_size') }),
  cluster: some(known('name discovery_strategy dns proto_dist autoclean links')),
  rpc: some(known('protocol port_discovery insecure_fallback certfile keyfile cacertfile client_num')),
  dashboard: some(known('listeners default_password')),
  api_key: some(known('bootstrap_file')),
  license: z.strictObject({ key: z.string() }),
  durable_sessions: some({ enable: z.boolean() }),
  durable_storage: some(known('n_sites messages')),
  authentication: z.array(z.looseObject({ mechanism: z.enum(['password_based', 'jwt']) })),
  listeners: some({ tcp: listeners, ssl: listeners, ws: listeners, wss: listeners, quic: listeners }),
  gateway: z.record(z.string(), some({ enable: z.boolean(), listeners: z.record(z.string(), listeners) })),
  mqtt: some({
    max_packet_size: size,
    max_qos_allowed: z.int().min(0).max(2),
    max_inflight: z.int().min(1),
    ...known('max_mqueue_len session_expiry_interval idle_timeout'),
    ...known('retain_available wildcard_subscription shared_subscription'),
  }),
  retainer: some(known('backend max_payload_size msg_expiry_interval delivery_rate')),
  flapping_detect: some({ enable: z.boolean() }),
  log: some(known('console file')),
};

export const isRoot = (name) => Object.hasOwn(ROOTS, name);

export function faultsOf(roots) {
  return Object.entries(roots).flatMap(([root, value]) => {
    if (!isRoot(root)) return [{ root, path: root, reason: 'unknown_fields', value }];
    return (ROOTS[root].safeParse(value).error?.issues ?? []).map(({ path, keys = [] }) => ({
      root,
      path: [root, ...path, ...keys].join('.'),
      reason: keys.length > 0 ? 'unknown_fields' : 'bad_value',
      value,
    }));
  });
}
