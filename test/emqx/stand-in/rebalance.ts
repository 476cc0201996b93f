// A rebalance. Nodes with more than the average are donors: they refuse clients, and give up connections and then sessions.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { parsed, route } from './api.ts';
import { self } from './boot.ts';
import { connected, disconnect, evictSession, offline, refusers } from './broker.ts';
import { callAll } from './cluster.ts';
import { eviction, order, pace, requireAvailable } from './eviction.ts';
import { call, procedures } from './wire.ts';

const absolute = z.int().min(1).default(1000);
const relative = z.number().gt(1).default(1.1);
const request = z.strictObject({
  ...pace,
  nodes: z.array(z.string()).min(1),
  abs_conn_threshold: absolute,
  abs_sess_threshold: absolute,
  rel_conn_threshold: relative,
  rel_sess_threshold: relative,
});

const COUNT = { conn: 'live_connections', sess: 'connections' };
const infoOf = (nodes) => Promise.all(nodes.map((node) => call(node, 'info')));
const average = (infos, kind) => infos.reduce((sum, info) => sum + info[COUNT[kind]], 0) / infos.length;

/** How many each donor has too many, or 0 if that is within a threshold. */
async function excess({ donors, recipients }, options, kind) {
  const [giving, taking] = await Promise.all([infoOf(donors), infoOf(recipients)]);
  const [high, low] = [average(giving, kind), average(taking, kind)];
  const isEven = high < low + options[`abs_${kind}_threshold`] || high < low * options[`rel_${kind}_threshold`];
  return donors.length === 0 || isEven ? 0 : Math.ceil(high - average([...giving, ...taking], kind));
}

async function balance(shown, options, signal) {
  const { donors, recipients } = shown;
  const pause = (seconds) => sleep(1000 * seconds, undefined, { signal });
  const shed = async (kind) => {
    for (let left = await excess(shown, options, kind); left > 0; await pause(1)) {
      const count = Math.min(left, options[`${kind}_evict_rate`]);
      await callAll(donors, 'shed', { kind, count, recipients });
      left -= count;
    }
  };
  await callAll(donors, 'donate', { shown });
  await pause(options.wait_health_check);
  await shed('conn');
  await pause(options.wait_takeover);
  await shed('sess');
}

Object.assign(procedures, {
  donate({ shown }) {
    eviction.job = shown && { shown };
    refusers.delete('rebalance');
  },
  async shed({ kind, count, recipients }) {
    refusers.add('rebalance');
    const evict = kind === 'conn' ? disconnect : (id, index) => evictSession(id, recipients[index % recipients.length]);
    await Promise.all((kind === 'conn' ? connected() : offline()).slice(0, count).map(evict));
  },
  async startRebalance(options) {
    if (eviction.led) return 'already_started';
    const infos = await infoOf(options.nodes);
    const donors = infos.filter((info) => info.live_connections > average(infos, 'conn')).map(({ node }) => node);
    const recipients = options.nodes.filter((node) => !donors.includes(node));
    const shown = { process: 'rebalance', coordinator_node: self, donors, recipients };
    if ((await excess(shown, options, 'conn')) + (await excess(shown, options, 'sess')) === 0)
      return 'nothing_to_balance';
    const stop = new AbortController();
    eviction.led = { shown, stop };
    void balance(shown, options, stop.signal)
      .catch((error) => stop.signal.aborted || console.log(error))
      .then(() => callAll(donors, 'donate'))
      .then(() => (eviction.led = undefined));
  },
  stopRebalance: () => (eviction.led ? eviction.led.stop.abort() : 'not_started'),
});

route('POST /load_rebalance/:node/start', async (node, incoming) => {
  const options = parsed(request, incoming);
  await requireAvailable(options.nodes);
  await order(node, 'startRebalance', options);
});

route('POST /load_rebalance/:node/stop', (node) => order(node, 'stopRebalance'));
