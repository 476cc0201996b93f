import { expect, test } from 'vitest';
import { chartOf } from './chart.ts';
import { ENGINE_KILLED, ROLL, SWITCHOVER } from './events.ts';
import { comparisonsIn } from './report.ts';

const series = (engine, contender, event, ...gaps) => ({
  engine,
  contender,
  event,
  outcomes: gaps.map((gapMs) => ({ gapMs, lost: 0 })),
});

const roll = series('PostgreSQL', 'Baton', ROLL, 900, 500, 100);
const switchover = series('PostgreSQL', 'A & B', SWITCHOVER, 2000);
const all = [roll, switchover, series('PostgreSQL', 'A & B', ENGINE_KILLED, 7000), series('etcd', 'Other', ROLL, 1)];

test("an event that a peer lacks is compared with its stand-in, and never with another engine's", () => {
  expect(comparisonsIn(all)).toEqual([[roll, switchover], [all[2]], [all[3]]]);
});

test('the chart draws medians to scale, and names as text', () => {
  const chart = chartOf(all);
  const [own, peer] = [...chart.matchAll(/<rect x=.*? width="([\d.]+)"/g)].map(([, width]) => Number(width));
  expect(peer / own).toBeCloseTo(4, 1);
  expect(chart).toContain('A &amp; B (switchover)');
});

test('the chart says when a short gap was paid for with writes', () => {
  const lossy = { ...switchover, outcomes: [3, 4].map((lost) => ({ gapMs: 20, lost })) };
  expect(chartOf([roll, lossy])).toContain('0.02 s, but 7 writes lost in 2 runs');
});
