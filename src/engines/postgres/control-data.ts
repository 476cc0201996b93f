import { run } from '../../agent/child.ts';
import type { Parameters } from './config.ts';
import { parseLsn } from './wal.ts';

/** A standby cannot replay while any of these is below its leader's. Each has its label in pg_controldata. */
const SHARED_WITH_LEADER = [
  { name: 'max_connections', label: 'max_connections setting', standard: 100 },
  { name: 'max_worker_processes', label: 'max_worker_processes setting', standard: 8 },
  { name: 'max_prepared_transactions', label: 'max_prepared_xacts setting', standard: 0 },
  { name: 'max_locks_per_transaction', label: 'max_locks_per_xact setting', standard: 64 },
];

export interface ControlData {
  /** A leader that wrote its shutdown checkpoint. */
  isShutDown: boolean;
  wasStandby: boolean;
  checkpoint: bigint;
  /** Set for a standby that stopped cleanly. */
  replayedAtStop: bigint | undefined;
  fields: Map<string, string>;
}

export async function readControlData(dataDirectory: string, signal: AbortSignal): Promise<ControlData> {
  const output = await run(['pg_controldata', '-D', dataDirectory], { isLogged: false }, signal);
  const fields = new Map(
    [...output.matchAll(/^([^:\n]+): +(.*)$/gm)].map(([, name = '', value = '']) => [name, value]),
  );
  const state = fields.get('Database cluster state');
  return {
    isShutDown: state === 'shut down',
    wasStandby: state === 'shut down in recovery' || state === 'in archive recovery',
    checkpoint: parseLsn(fields.get('Latest checkpoint location') ?? ''),
    replayedAtStop:
      state === 'shut down in recovery' ? parseLsn(fields.get('Minimum recovery ending location') ?? '') : undefined,
    fields,
  };
}

/** The startup parameters that a standby has to keep above what was asked for, until a leader runs with less. */
export function parametersToHold({ fields }: ControlData, asked: Record<string, string>): Parameters {
  const needs = SHARED_WITH_LEADER.map(({ name, label, standard }) => ({
    name,
    needed: Number(fields.get(label)),
    wanted: Number(asked[name] ?? standard),
  }));
  return Object.fromEntries(
    needs.filter(({ needed, wanted }) => needed > wanted).map((need) => [need.name, need.needed]),
  );
}
