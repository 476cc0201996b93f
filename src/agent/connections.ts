/** Counts connections in the kernel's tables, which asks nothing of the engine, and works for any. */
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';

const TABLES = ['/proc/net/tcp', '/proc/net/tcp6'];
const ESTABLISHED = '01';

/** The agent's own connections, and those of actions, come from the address that they go to. */
function isFromOutside(row: string, ports: number[]): boolean {
  const [, local, port = '', remote, state] = /^\s*\d+: (\w+):(\w+) (\w+):\w+ (\w+)/.exec(row) ?? [];
  return state === ESTABLISHED && local !== remote && ports.includes(Number.parseInt(port, 16));
}

/** Undefined for an engine without a port. */
export async function countConnections(ports: number[]): Promise<number | undefined> {
  if (ports.length === 0) return undefined;
  let count = 0;
  for (const table of TABLES) {
    try {
      for await (const row of createInterface(createReadStream(table))) if (isFromOutside(row, ports)) count++;
    } catch (error) {
      // A kernel without IPv6 has no second table.
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
  }
  return count;
}
