// An evacuation. Both waits run in full, and a file makes it outlast the process, without its recipients.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { parsed, route } from './api.ts';
import { boot, dataDirectory } from './boot.ts';
import { connected, disconnect, evictSession, offline, refusers, sessions } from './broker.ts';
import { answering, callAll, peers } from './cluster.ts';
import { availableAmong, eviction, order, pace, requireAvailable } from './eviction.ts';
import { procedures } from './wire.ts';

const file = join(dataDirectory, '.evacuation');
const request = z.strictObject({ ...pace, migrate_to: z.array(z.string()).min(1).optional() });

/** With durable sessions, EMQX counts those that are offline anywhere in the cluster, so this may never be 0. */
async function sessionsLeft() {
  const others = boot.durable_sessions?.enable ? await callAll(answering(), 'counts') : [];
  return others.reduce((sum, counts) => sum + (counts?.offline ?? 0), sessions().length);
}

async function evacuate(options, shown, signal) {
  const pause = (seconds) => sleep(1000 * seconds, undefined, { signal });
  if (shown.state === 'waiting_health_check') await pause(options.wait_health_check);
  shown.state = 'evicting_conns';
  refusers.add('evacuation');
  for (; connected().length > 0; await pause(1))
    await Promise.all(connected().slice(0, options.conn_evict_rate).map(disconnect));
  shown.state = 'waiting_takeover';
  await pause(options.wait_takeover);
  shown.state = 'evicting_sessions';
  while ((await sessionsLeft()) > 0) {
    const recipients = await availableAmong(options.migrate_to ?? [...peers.keys()]);
    const batch = recipients.length > 0 ? offline().slice(0, options.sess_evict_rate) : [];
    await Promise.all(batch.map((id, index) => evictSession(id, recipients[index % recipients.length])));
    await pause(recipients.length > 0 ? 1 : 30);
  }
  shown.state = 'prohibiting';
}

function begin(options, state) {
  const stop = new AbortController();
  const shown = {
    process: 'evacuation',
    state,
    connection_eviction_rate: options.conn_evict_rate,
    session_eviction_rate: options.sess_evict_rate,
    session_recipients: options.migrate_to ?? [...peers.keys()],
  };
  eviction.job = { shown, stop };
  evacuate(options, shown, stop.signal).catch((error) => stop.signal.aborted || console.log(error));
}

export function resumeEvacuation() {
  if (existsSync(file)) begin(JSON.parse(readFileSync(file, 'utf8')), 'evicting_conns');
}

procedures.startEvacuation = (options) => {
  if (eviction.job) return eviction.job.shown.process === 'evacuation' ? 'already_started' : 'eviction_agent_busy';
  writeFileSync(file, JSON.stringify({ ...options, migrate_to: undefined }));
  begin(options, 'waiting_health_check');
};

procedures.stopEvacuation = () => {
  if (eviction.job?.shown.process !== 'evacuation') return 'not_started';
  rmSync(file, { force: true });
  eviction.job.stop.abort();
  eviction.job = undefined;
  refusers.delete('evacuation');
};

route('POST /load_rebalance/:node/evacuation/start', async (node, incoming) => {
  const options = parsed(request, incoming);
  await requireAvailable(options.migrate_to);
  await order(node, 'startEvacuation', options);
});

route('POST /load_rebalance/:node/evacuation/stop', (node) => order(node, 'stopEvacuation'));
