import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../../agent/child.ts';
import type { Parameters } from './config.ts';
import { MAX_SENDERS } from './config.ts';
import { parseLsn } from './wal.ts';

/** A standby cannot replay while any of these is below its leader's. Each has its label in pg_controldata. */
const SHARED_WITH_LEADER = [
  { name: 'max_connections', label: 'max_connections setting', standard: 100 },
  { name: 'max_worker_processes', label: 'max_worker_processes setting', standard: 8 },
  { name: 'max_prepared_transactions', label: 'max_prepared_xacts setting', standard: 0 },
  { name: 'max_locks_per_transaction', label: 'max_locks_per_xact setting', standard: 64 },
  { name: 'max_wal_senders', label: 'max_wal_senders setting', standard: MAX_SENDERS },
];

const OFFSET = { state: 16, checkpoint: 32 };
const STATE = { shutDown: 1, shutDownInRecovery: 2, inArchiveRecovery: 5 };

export interface ControlState {
  /** A leader that wrote its shutdown checkpoint. */
  isShutDown: boolean;
  wasStandby: boolean;
  checkpoint: bigint;
}

/** Read from the head of the control file, whose layout is stable, because starting a program would lengthen a handover. */
export async function readControlState(dataDirectory: string): Promise<ControlState> {
  const file = await readFile(join(dataDirectory, 'global', 'pg_control'));
  const state = file.readInt32LE(OFFSET.state);
  return {
    isShutDown: state === STATE.shutDown,
    wasStandby: state === STATE.shutDownInRecovery || state === STATE.inArchiveRecovery,
    checkpoint: file.readBigUInt64LE(OFFSET.checkpoint),
  };
}

export async function readSystemId(dataDirectory: string): Promise<string> {
  return String((await readFile(join(dataDirectory, 'global', 'pg_control'))).readBigUInt64LE());
}

export async function readFields(dataDirectory: string, signal: AbortSignal): Promise<Map<string, string>> {
  const output = await run(['pg_controldata', '-D', dataDirectory], { isLogged: false }, signal);
  return new Map([...output.matchAll(/^([^:\n]+): +(.*)$/gm)].map(([, name = '', value = '']) => [name, value]));
}

/** How far a standby had replayed, if it stopped cleanly. */
export async function replayedAtStop(dataDirectory: string, signal: AbortSignal): Promise<bigint | undefined> {
  const fields = await readFields(dataDirectory, signal);
  if (fields.get('Database cluster state') !== 'shut down in recovery') return undefined;
  return parseLsn(fields.get('Minimum recovery ending location') ?? '');
}

/** The startup parameters that a standby has to keep above what was asked for, until a leader runs with less. */
export async function parametersToHold(
  dataDirectory: string,
  asked: Record<string, string>,
  signal: AbortSignal,
): Promise<Parameters> {
  const fields = await readFields(dataDirectory, signal);
  const held: Parameters = {};
  for (const { name, label, standard } of SHARED_WITH_LEADER) {
    const needed = Number(fields.get(label));
    if (needed > Number(asked[name] ?? standard)) held[name] = needed;
  }
  return held;
}
