import { existsSync } from 'node:fs';
import { hasControlNetwork } from './cluster/network.ts';
import { existingNodes } from './cluster/nodes.ts';
import { state } from './paths.ts';

/** Whether an `up` has brought Kubernetes up and no `down` has followed. A fault does not change that. */
export function isUp(): boolean {
  return existsSync(state.started) && hasControlNetwork();
}

export function assertUp(): void {
  if (isUp()) return;
  if (process.getuid?.() !== 0) throw new Error('Only root can use the lab. Run the command again with sudo.');
  throw new Error('The lab is not up. Start it with `npm run lab -- up`.');
}

export function assertNode(node: number): void {
  assertUp();
  const nodes = existingNodes();
  if (!nodes.includes(node)) throw new Error(`The lab has no node ${node}. Its nodes are ${nodes.join(', ')}.`);
}
