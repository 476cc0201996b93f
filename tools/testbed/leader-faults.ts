import { pods } from '../../src/kube/kinds.ts';
import type { Pod } from '../../src/kube/objects.ts';
import * as lab from '../lab/lab.ts';
import type { Entry } from '../../src/check/ledger.ts';
import { AGENT_PROCESS, api, nodeOf, signalProcesses } from './api.ts';
import type { Database } from './database.ts';
import { placeActiveOperator } from './operators.ts';

export interface LeaderFault {
  inject(leader: Pod): unknown;
  heal?(leader: Pod): unknown;
}

const POSTMASTER = /postgres -D/;
const healNode = (leader: Pod): Promise<void> => lab.heal(nodeOf(leader));

export const LEADER_FAULTS = {
  'engine killed': { inject: (leader) => signalProcesses(leader, POSTMASTER, 'SIGKILL') },
  'engine hung': { inject: (leader) => signalProcesses(leader, /^postgres/, 'SIGSTOP') },
  'agent killed': { inject: (leader) => signalProcesses(leader, AGENT_PROCESS, 'SIGKILL') },
  'pod deleted': { inject: (leader) => api().remove(pods, leader.metadata) },
  'node loses power': {
    inject: (leader) => lab.powerOff(nodeOf(leader)),
    heal: (leader) => lab.powerOn(nodeOf(leader)),
  },
  'node cut off': { inject: (leader) => lab.cut(nodeOf(leader)), heal: healNode },
  'node cut from its peers': { inject: (leader) => lab.cut(nodeOf(leader), 'peers'), heal: healNode },
} satisfies Record<string, LeaderFault>;

export interface Trial {
  deposed: string;
  /** Through the Service, from a node that survives. */
  routed: Entry[];
  /** On the old leader's own node, over a connection to its pod. */
  beside: Entry[];
}

/** Strikes the leader under load, waits for another to take writes, heals, and waits for the old one to follow. */
export async function strikeLeader(database: Database, fault: LeaderFault, operator: 'on' | 'off'): Promise<Trial> {
  const leader = await database.leader();
  const [deposed, node] = [leader.metadata.name, nodeOf(leader)];
  await placeActiveOperator(operator, node);
  const routed = await database.startWriter((node % 3) + 1);
  const beside = await database.startWriter(node, leader);
  try {
    await fault.inject(leader);
    await routed.untilWriting((member) => member !== deposed);
  } finally {
    await fault.heal?.(leader);
  }
  await database.untilLedByAnother(deposed);
  await routed.untilWriting();
  return { deposed, routed: await routed.stop(), beside: await beside.stop() };
}
