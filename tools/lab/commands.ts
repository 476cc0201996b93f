import { nodeName } from './cluster/addresses.ts';
import { clientEnvironment } from './cluster/api.ts';
import { inControlNetwork, inNodeNetwork } from './cluster/network.ts';
import { resolverConfig } from './cluster/node-files.ts';
import { isPoweredOn } from './cluster/nodes.ts';
import { assertNode, assertUp } from './guards.ts';
import { joinLines, nodeSystemGroup } from './system/cgroup-layout.ts';
import { cgroupLayout } from './system/cgroups.ts';

/** What to pass to `spawn`. The child's pid is the program's own, so signals reach it. */
export interface Command {
  file: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

/** Runs a program where kubectl and helm reach the lab, and no other cluster. */
export function inLab(argv: readonly string[]): Command {
  assertUp();
  return command(inControlNetwork(argv));
}

/** Runs a program of this machine in a node's network, with cluster DNS. It ends when the node loses power. */
export function onNode(node: number, argv: readonly string[]): Command {
  assertNode(node);
  const name = nodeName(node);
  if (!isPoweredOn(node)) throw new Error(`${name} is powered off. Run \`npm run lab -- power-on ${node}\`.`);
  const layout = cgroupLayout();
  const script = [
    ...joinLines(layout, nodeSystemGroup(layout, name)),
    `mount --bind ${resolverConfig(node)} /etc/resolv.conf`,
    'exec "$@"',
  ].join('\n');
  return command(
    inNodeNetwork(node, ['unshare', '--mount', '--propagation=slave', 'sh', '-ec', script, name, ...argv]),
  );
}

export function command([file = '', ...args]: string[]): Command {
  return { file, args, env: clientEnvironment() };
}
