// What a node is started with: a variable EMQX_A__B is the key a.b.
import { parseHocon } from '../../../src/engines/emqx/hocon.ts';
import { merged, nested } from '../../../src/engines/emqx/tree.ts';

const ROOTS = /^EMQX_(NODE|CLUSTER|RPC|DASHBOARD|API_KEY|LICENSE|DURABLE_SESSIONS|DURABLE_STORAGE)(__|$)/;

function valueOf(text) {
  try {
    return parseHocon(`value = ${text}`).value;
  } catch {
    return text;
  }
}

const variables = Object.keys(process.env).filter((name) => ROOTS.test(name));
export const boot = merged(
  ...variables.toSorted().map((name) => nested(name.slice(5).toLowerCase().split('__'), valueOf(process.env[name]))),
);

export const self: string = boot.node.name;
export const isCore = boot.node.role !== 'replicant';
export const dataDirectory: string = boot.node.data_dir;
export const version = process.env.STAND_IN_VERSION;
/** Outside a pod, each node has a loopback address of its own. */
export const address = process.env.STAND_IN_ADDRESS ?? '0.0.0.0';

export function die(words) {
  console.log(words);
  process.exit(1);
}
