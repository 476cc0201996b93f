import type { VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { Link, Timeline } from '../views.ts';
import { Chart, describe, STATES } from './chart.tsx';
import { Empty, Now, Section } from './parts.tsx';

const [MINUTE, HOUR] = [60_000, 3_600_000];
const WINDOWS = { Fit: undefined, '1m': MINUTE, '15m': 15 * MINUTE, '1h': HOUR };
const LEAST_MS = 15_000;

/** It takes in the last hour's latest news, and the five minutes that led up to it. */
function fitting({ lanes, changes }: Timeline, now: number): number {
  const steps = lanes.flatMap(({ spans }) => spans.slice(1).map(({ from }) => from));
  const news = [...steps, ...changes.flatMap(({ kind, at }) => (kind === 'start' ? [] : at))].toSorted((a, b) => a - b);
  const latest = news.findLast((at) => at > now - HOUR);
  const first = latest === undefined ? undefined : news.find((at) => at > latest - 5 * MINUTE);
  return first === undefined ? MINUTE : Math.min(HOUR, Math.max(LEAST_MS, 1.2 * (now - first)));
}

export function TimelineSection({ timeline, gaps }: { timeline: Timeline; gaps: Link['gaps'] }): VNode {
  const now = useContext(Now);
  const [chosen, choose] = useState<number>();
  const frame = { start: now - (chosen ?? fitting(timeline, now)), now };
  const lanes = timeline.lanes.filter(
    ({ spans }) => spans.at(-1)?.state !== 'gone' || (spans.at(-1)?.from ?? 0) > frame.start,
  );
  const changes = timeline.changes.filter(
    ({ at, to }) => at >= frame.start && lanes.some(({ member }) => member === to),
  );
  const buttons = Object.entries(WINDOWS).map(([name, ms]) => (
    <button key={name} type="button" aria-pressed={ms === chosen} onClick={() => choose(ms)}>
      {name}
    </button>
  ));
  return (
    <Section title="Timeline" aside={<span class="windows">{buttons}</span>}>
      {lanes.length === 0 ? (
        <Empty text="No member has run in this time." />
      ) : (
        <div class="panel">
          <Chart {...{ lanes, changes, gaps, frame }} />
          <ul class="legend">
            {Object.entries(STATES).map(([state, word]) => (
              <li key={state} class={state}>
                {word}
              </li>
            ))}
          </ul>
          <ol class="changes" aria-label="Changes of leader" aria-live="polite">
            {changes.slice(-3).map((change) => (
              <li key={change.at}>{describe(change)}</li>
            ))}
          </ol>
        </div>
      )}
    </Section>
  );
}
