// Faults are nftables tables on the bridge, outside the nodes, where kube-proxy cannot disturb them. They drop IP
// packets silently and let ARP through, so a sender gets a timeout and never a prompt error.
import { exec } from '../system/exec.ts';
import { apiPort, nodeName } from './addresses.ts';
import { inControlNetwork } from './network.ts';

/** What a partial cut takes away. DNS keeps answering in both cases. */
export type CutFrom = 'api' | 'peers';

const faultNames = ['all', 'api', 'peers', 'loss'] as const;
type FaultName = (typeof faultNames)[number];
type RulesByHook = Record<string, string[]>;

export async function cutLink(node: number, from: CutFrom | undefined): Promise<void> {
  const [sent, received] = directions(node);
  const rules = {
    all: { prerouting: [sent], postrouting: [received] },
    api: { input: [`${sent} tcp dport ${apiPort}`], output: [`${received} tcp sport ${apiPort}`] },
    peers: { forward: [sent, received] },
  };
  await apply(replaceTable(node, from ?? 'all', rules[from ?? 'all']));
}

export async function setLinkLoss(node: number, percent: number): Promise<void> {
  if (!(percent >= 0 && percent <= 100)) throw new Error('Packet loss is a percentage from 0 to 100.');
  if (percent === 0) return apply(removeTable(node, 'loss'));
  const [sent, received] = directions(node);
  const chance = `numgen random mod 10000 <= ${Math.ceil(percent * 100) - 1}`;
  const rules = { prerouting: [`${sent} ${chance}`], postrouting: [`${received} ${chance}`] };
  return apply(replaceTable(node, 'loss', rules));
}

export async function healLinks(nodes: readonly number[]): Promise<void> {
  await apply(nodes.flatMap((node) => faultNames.flatMap((fault) => removeTable(node, fault))));
}

export async function hasLinkFault(node: number): Promise<boolean> {
  const tables = await exec(inControlNetwork(['nft', 'list', 'tables', 'bridge']));
  return faultNames.some((fault) => tables.includes(table(node, fault)));
}

function directions(node: number): [sent: string, received: string] {
  return [`iifname "${nodeName(node)}" ether type ip`, `oifname "${nodeName(node)}" ether type ip`];
}

function table(node: number, fault: FaultName): string {
  return `bridge ${nodeName(node)}_${fault}`;
}

/** Adding it first makes the deletion succeed whether or not the table existed. */
function removeTable(node: number, fault: FaultName): string[] {
  return [`add table ${table(node, fault)}`, `delete table ${table(node, fault)}`];
}

function replaceTable(node: number, fault: FaultName, rules: RulesByHook): string[] {
  const name = table(node, fault);
  return [
    ...removeTable(node, fault),
    `add table ${name}`,
    ...Object.entries(rules).flatMap(([hook, matches]) => [
      `add chain ${name} ${hook} { type filter hook ${hook} priority 0; }`,
      ...matches.map((match) => `add rule ${name} ${hook} ${match} drop`),
    ]),
  ];
}

/** One transaction, so that both directions change at the same instant. */
async function apply(commands: string[]): Promise<void> {
  await exec(inControlNetwork(['nft', commands.join('\n')]));
}
