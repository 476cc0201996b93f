import { z } from 'zod';
import type { Rebalancing } from '../../api/tiers.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import type { Api } from './api.ts';
import { isRefusal, Refusal } from './api.ts';

const POLL_MS = 1000;
/** The list asks every node, so one that hangs delays it without ending the job. */
const FAILED_POLLS = 10;
const ABSOLUTE_THRESHOLD = 1000;

const jobs = z.object({ rebalances: z.array(z.object({ node: z.string() })) });

function requestOf(settings: Rebalancing, nodes: string[]): object {
  return {
    nodes,
    conn_evict_rate: settings.connectionEvictionRate ?? 500,
    sess_evict_rate: settings.sessionEvictionRate ?? 500,
    wait_health_check: `${settings.waitHealthCheckSeconds ?? 60}s`,
    wait_takeover: `${settings.waitTakeoverSeconds ?? 60}s`,
    abs_conn_threshold: settings.absoluteConnectionThreshold ?? ABSOLUTE_THRESHOLD,
    abs_sess_threshold: settings.absoluteSessionThreshold ?? ABSOLUTE_THRESHOLD,
    rel_conn_threshold: Number(settings.relativeConnectionThreshold ?? 1.1),
    rel_sess_threshold: Number(settings.relativeSessionThreshold ?? 1.1),
  };
}

async function untilEnded(api: Api, coordinator: string, signal: AbortSignal): Promise<void> {
  for (let failures = 0; ;) {
    await sleep(systemClock, POLL_MS, signal);
    signal.throwIfAborted();
    try {
      const { rebalances } = await api.get('/load_rebalance/global_status', jobs, signal);
      if (!rebalances.some(({ node }) => node === coordinator)) return;
      failures = 0;
    } catch (error) {
      if (++failures === FAILED_POLLS) throw error;
    }
  }
}

export interface RebalanceJob {
  coordinator: string;
  nodes: string[];
  settings: Rebalancing;
}

/** `life` is that of the coordinator's process: a job that died with it has not ended well. */
export async function rebalance(api: Api, job: RebalanceJob, life: AbortSignal, signal: AbortSignal): Promise<string> {
  const { coordinator, nodes, settings } = job;
  try {
    await api.send('POST', `/load_rebalance/${coordinator}/start`, requestOf(settings, nodes), life);
    await untilEnded(api, coordinator, AbortSignal.any([life, signal]));
    return `EMQX has evened the sessions of ${nodes.length} members out.`;
  } catch (error) {
    if (isRefusal(error, 'nothing_to_balance')) {
      const difference = settings.absoluteSessionThreshold ?? ABSOLUTE_THRESHOLD;
      return `EMQX found the sessions even, within the thresholds. It passes over a difference below ${difference}: to move fewer, lower the absolute thresholds.`;
    }
    if (isRefusal(error, 'already_started'))
      throw new Error('another rebalance is running: wait for it, or stop it', { cause: error });
    const wasRefused = error instanceof Refusal && error.status === 400;
    if (!wasRefused) await api.send('POST', `/load_rebalance/${coordinator}/stop`, {}, life).catch(() => {});
    throw error;
  }
}
