/** A fleet of Clusters under the real operator. */
import { setTimeout as sleep } from 'node:timers/promises';
import { clusters } from '../../../src/api/cluster.ts';
import { LABEL, memberName, memberSetName } from '../../../src/api/names.ts';
import { services } from '../../../src/kube/kinds.ts';
import { api } from '../../testbed/api.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { medianOf } from '../figures.ts';
import type { FleetFigures, NodeLoss } from './figures.ts';
import { keyTo, refTo } from './namespaces.ts';
import type { Nodes } from './nodes.ts';
import { watch } from './nodes.ts';
import { countWrites, prepareOperator, startController } from './programs.ts';
import { forEach, untilAll } from './progress.ts';
import { keepScraping, measureSights } from './sights.ts';

const OPERATOR = ':baton-operator';
const REST_MS = 30_000;
/** Each takes a failover in turn, so that none has to back off. */
const PROBES = Array.from({ length: 5 }, (_, index) => `probe-${index}`);

const membersOf = (name: string): string[] =>
  [0, 1, 2].map((index) => memberName(memberSetName(name, 'postgres'), index));

export async function measureBaton(size: number, nodes: Nodes, directory: string): Promise<FleetFigures> {
  const client = api();
  const [found, routes] = [watch(client, clusters), watch(client, services)];
  const names = Array.from({ length: size }, (_, index) => `c-${index}`);
  const create = (name: string): Promise<unknown> =>
    client.create(clusters, {
      apiVersion: clusters.apiVersion,
      kind: clusters.kind,
      metadata: refTo(name),
      spec: { engine: 'postgres' },
    });
  const isRunning = (name: string): boolean => found.get(keyTo(name))?.status?.phase === 'Running';
  const routeOf = (name: string): string =>
    routes.get(keyTo(memberSetName(name, 'postgres')))?.spec.selector?.[LABEL.member] ?? '';
  const takesWrites = (name: string): boolean => nodes.sandboxOf(routeOf(name))?.agent?.engine.serves === true;
  const isReady = (member: string): boolean => nodes.sandboxOf(member)?.agent?.member.feed.current.ready === true;

  /** From the leader's crash until the Service leads to another that has a follower. */
  async function failOver(name: string): Promise<number> {
    const [deposed, since] = [routeOf(name), performance.now()];
    nodes.sandboxOf(deposed)?.agent?.engine.crash();
    await waitFor(`${name} to fail over`, () => routeOf(name) !== deposed && takesWrites(name), { everyMs: 2 });
    return performance.now() - since;
  }

  async function medianFailover(when: string): Promise<number> {
    await untilAll('probes are Running', PROBES, isRunning);
    const times: number[] = [];
    for (const name of PROBES) times.push(await sleep(2000).then(() => failOver(name)));
    console.error(`Failovers ${when} took ${times.map((ms) => ms.toFixed(0)).join(', ')} ms`);
    return medianOf(times);
  }

  async function loseNode(node: number): Promise<NodeLoss> {
    const led = names.filter((name) => nodes.sandboxOf(routeOf(name))?.node === node);
    console.error(`Losing a node with ${led.length} leaders`);
    const since = performance.now();
    nodes.lose(node);
    await waitFor('the first lost leader to be replaced', () => led.some(takesWrites), { timeoutMs: 120_000 });
    const firstMs = performance.now() - since;
    await untilAll('lost leaders are replaced', led, takesWrites);
    const ms = performance.now() - since;
    console.error(`${led.length} leaders were replaced in ${(ms / 1000).toFixed(1)} s. The node returns`);
    nodes.restore(node);
    await untilAll('Clusters are Running again', names, (name) => isRunning(name) && membersOf(name).every(isReady));
    return { leaders: led.length, firstMs, ms };
  }

  // Evictions need the budgets' status.
  startController('disruption');
  const startOperator = await prepareOperator(directory);
  let operator = startOperator();
  keepScraping();
  await forEach(PROBES, create);
  await medianFailover('that only warm the operator up');
  const alone = await medianFailover('before the fleet exists');
  await untilAll('probes are Running', PROBES, isRunning);

  console.error('Creating the fleet. Its Clusters advance together, so most are Running only near the end');
  await operator.lagSinceLastAsked();
  const [since, cpuBefore, writes] = [performance.now(), operator.usage.cpuSeconds, countWrites(OPERATOR)];
  await Promise.all([forEach(names, create), untilAll('Clusters are Running', names, isRunning)]);
  const ms = performance.now() - since;
  const usage = { ...operator.usage, cpuSeconds: operator.usage.cpuSeconds - cpuBefore };
  const lagMs = await operator.lagSinceLastAsked();
  console.error(`Letting them settle, and then resting for ${REST_MS / 1000} s`);
  await sleep(10_000);
  const convergence = { ms, usage, lagMs, writes: writes() };

  const [cpuAtRest, writesAtRest] = [operator.usage.cpuSeconds, countWrites(OPERATOR)];
  await sleep(REST_MS);
  const idleCpuShare = ((operator.usage.cpuSeconds - cpuAtRest) * 1000) / REST_MS;
  const written = Object.values(writesAtRest()).reduce((sum, count) => sum + count, 0);
  console.error(`At rest it used ${(idleCpuShare * 100).toFixed(1)}% of a core, and made ${written} writes`);
  const inFleet = await medianFailover('in the fleet');

  const sights = await measureSights();

  const nodeLoss = await loseNode(0);

  let peakMiB = 0;
  const restart = async (): Promise<void> => {
    peakMiB = Math.max(peakMiB, operator.usage.peakMiB);
    console.error('Restarting the operator');
    await operator.kill();
    operator = startOperator();
  };
  // Its pod turns unready, which tells the new operator where to look first.
  const restartMs = await restart().then(() => failOver(names.at(-1) ?? ''));
  console.error(`A restarted operator failed over after ${(restartMs / 1000).toFixed(1)} s`);
  // These pods stay Ready, so here it has to dial every member.
  const nodeLossWithRestart = await restart().then(() => loseNode(2));

  console.error('Restarting every Cluster, and waiting for half of them to begin');
  const restartedAt = new Date().toISOString();
  void forEach(names, (name) => client.patch(clusters, refTo(name), { spec: { restartedAt } }));
  await untilAll(
    'Clusters have begun to roll',
    names.slice(0, size / 2),
    (name) => (found.get(keyTo(name))?.status?.observedGeneration ?? 0) > 1,
  );
  const inRollout = await medianFailover('during the rollout');
  if (names.filter(isRunning).length > size / 2)
    throw new Error('Most of the fleet was not rolling during the failovers.');
  return {
    convergence,
    ordeals: {
      sights,
      idleCpuShare,
      writesAtRest: written,
      failoverMs: { alone, inFleet, inRollout },
      restartMs,
      nodeLoss,
      nodeLossWithRestart,
      peakMiB: Math.max(peakMiB, operator.usage.peakMiB),
    },
  };
}
