/** A lane for each member, and an arrow for each change of leader. */
import type { VNode } from 'preact';
import { duration } from '../../cli/output/units.ts';
import type { Link, MemberState, Timeline } from '../views.ts';
import { clockTime } from './parts.tsx';

const [ROW, BAND, TOP, AXIS] = [32, 20, 22, 22];
const TICK_SECONDS = [5, 10, 30, 60, 180, 600, 1200];
const MOST_TICKS = 7;

export const STATES: Record<Exclude<MemberState, 'gone'>, string> = {
  leader: 'leader',
  serving: 'ready',
  draining: 'draining',
  restarting: 'away by plan',
  down: 'down',
};

type Change = Timeline['changes'][number];

const CHANGES: Record<Change['kind'], string> = {
  start: 'Start',
  handover: 'Handover',
  failed_handover: 'Failed handover',
  failover: 'Failover',
  election: 'Election',
  planned_election: 'Planned election',
};

export function describe({ at, kind, from, to, detail }: Change): string {
  const who = kind === 'start' || from === to ? `${to} leads` : `from ${from} to ${to}`;
  return `${clockTime(at)} ${CHANGES[kind]}: ${who}${detail ? `, since ${detail}` : ''}`;
}

interface Frame {
  start: number;
  now: number;
}

const shareAt = (at: number, { start, now }: Frame): number => Math.max(0, Math.min(1, (at - start) / (now - start)));
const percent = (share: number): string => `${(100 * share).toFixed(3)}%`;

function Band({
  from,
  until,
  y,
  height,
  frame,
  kind,
  title,
  labels,
}: {
  from: number;
  until: number;
  y: number;
  height: number;
  frame: Frame;
  kind: string;
  title: string;
  /** The first that fits is shown. */
  labels: string[];
}): VNode | null {
  const [left, right] = [shareAt(from, frame), shareAt(until, frame)];
  const label = labels.find(({ length }) => right - left > 0.015 + length * 0.009);
  // A drawing of its own cuts the label off at the band's end.
  return right > left ? (
    <svg x={percent(left)} y={y} width={percent(Math.max(right - left, 0.002))} height={height} class={`band ${kind}`}>
      <title>{title}</title>
      <rect width="100%" height="100%" />
      {label && (
        <text x="10" y="14">
          {label}
        </text>
      )}
    </svg>
  ) : null;
}

function Lane({ spans, y, frame }: { spans: Timeline['lanes'][number]['spans']; y: number; frame: Frame }): VNode {
  return (
    <g>
      {spans.map(({ from, state, revision }, index) => {
        if (state === 'gone') return null;
        const until = spans[index + 1]?.from ?? frame.now;
        const label = `${STATES[state]}${revision ? ` · ${revision}` : ''}`;
        const title = `${label}, from ${clockTime(from)} for ${until - from < 1000 ? `${until - from} ms` : duration(until - from)}`;
        return (
          <Band
            key={index}
            {...{ from, until, y, frame, title }}
            labels={[label, STATES[state]]}
            height={BAND}
            kind={state}
          />
        );
      })}
    </g>
  );
}

function Arrow({
  change,
  members,
  frame,
  isNamed,
}: {
  change: Change;
  members: string[];
  frame: Frame;
  isNamed: boolean;
}): VNode {
  const middleOf = (name = ''): number => TOP + members.indexOf(name) * ROW + BAND / 2;
  const [share, to] = [shareAt(change.at, frame), middleOf(change.to)];
  const from = members.includes(change.from ?? '') ? middleOf(change.from) : to;
  return (
    <svg x={percent(share)} class={`change ${change.kind}`}>
      <title>{describe(change)}</title>
      <line class="stem" y1={TOP - 6} y2={Math.min(from, to)} />
      <line y1={from} y2={to} />
      <circle cy={from} r="4" />
      {from !== to && <path d={`M-7 ${to - 7 * Math.sign(to - from)}h14L0 ${to + 5 * Math.sign(to - from)}z`} />}
      {isNamed && (
        <text y={TOP - 10} text-anchor={share > 0.93 ? 'end' : 'middle'}>
          {CHANGES[change.kind]}
        </text>
      )}
    </svg>
  );
}

export function Chart({ lanes, changes, gaps, frame }: Timeline & { gaps: Link['gaps']; frame: Frame }): VNode {
  const [members, bottom] = [lanes.map(({ member }) => member), TOP + lanes.length * ROW];
  const span = frame.now - frame.start;
  const step = 1000 * (TICK_SECONDS.find((seconds) => span / seconds / 1000 <= MOST_TICKS) ?? 1);
  const ticks = Array.from({ length: MOST_TICKS }, (_, index) => (Math.ceil(frame.start / step) + index) * step).filter(
    (at) => at < frame.now,
  );
  const hasRoom = (index: number): boolean =>
    (changes[index + 1]?.at ?? Infinity) - (changes[index]?.at ?? 0) > span / 12;
  return (
    <div class="timeline">
      <ul>
        {members.map((member) => (
          <li key={member}>{member}</li>
        ))}
      </ul>
      <svg width="100%" height={bottom + AXIS} role="img" aria-label="The state of each member over time">
        {ticks.map((at) => (
          <svg key={at} x={percent(shareAt(at, frame))} class="tick">
            <line y1={TOP - 4} y2={bottom} />
            <text y={bottom + 14} text-anchor={shareAt(at, frame) > 0.96 ? 'end' : 'middle'}>
              {clockTime(at)}
            </text>
          </svg>
        ))}
        {lanes.map(({ member, spans }, index) => (
          <Lane key={member} spans={spans} y={TOP + index * ROW} frame={frame} />
        ))}
        {gaps.map(({ from, until = frame.now }) => (
          <Band
            key={from}
            {...{ from, until, frame }}
            y={TOP}
            height={bottom - TOP}
            kind="gap"
            title="Before baton ui started, or while the API server did not answer"
            labels={['not watched']}
          />
        ))}
        {changes.map((change, index) => (
          <Arrow key={change.at} {...{ change, members, frame }} isNamed={hasRoom(index)} />
        ))}
      </svg>
    </div>
  );
}
