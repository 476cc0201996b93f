/** The members by node. */
import type { VNode } from 'preact';
import { amount } from '../../cli/output/units.ts';
import type { MemberReport } from '../../cli/status/report.ts';
import type { SubjectView } from '../views.ts';
import { Actions, Empty } from './parts.tsx';

type Component = SubjectView['components'][number];

function figuresOf({ lag, sessions }: MemberReport, { unit }: Component): string[] {
  return [
    ...(lag !== undefined && unit ? [`lag ${amount(BigInt(lag), unit)}`] : []),
    ...(sessions === undefined ? [] : [`${sessions} sessions`]),
  ];
}

function Member({
  member,
  component,
  isPlanned,
}: {
  member: MemberReport;
  component: Component;
  isPlanned: boolean;
}): VNode {
  const { name, role, leads, ready, drain, revision, upToDate, note } = member;
  const isLeader = name === component.leader;
  const state = isLeader ? 'leader' : drain ? 'draining' : ready ? 'serving' : isPlanned ? 'restarting' : 'down';
  const facts = [
    leads?.length ? `leads ${leads.join(', ')}` : role,
    drain ? 'draining' : ready ? 'ready' : 'not ready',
    ...figuresOf(member, component),
  ];
  return (
    <details class={`member ${state}`}>
      <summary class="stop">
        <b>{name}</b>
        <div>{facts.filter(Boolean).join(' · ')}</div>
        {revision && <div class="dim">{`revision ${revision}${upToDate ? '' : ', outdated'}`}</div>}
        {note && <div class="note">{note}</div>}
      </summary>
      <Actions list={component.actions[name] ?? []} />
    </details>
  );
}

export function Topology({ components, severity }: SubjectView): VNode {
  const all = components.flatMap((component) => component.members.map((member) => ({ member, component })));
  if (all.length === 0) return <Empty text="It has no members." />;
  const nodes = [...new Set(all.map(({ member }) => member.node))].toSorted((a, b) =>
    a && b ? a.localeCompare(b, 'en', { numeric: true }) : Number(!a) - Number(!b),
  );
  return (
    <div class="nodes">
      {nodes.map((node) => (
        <div key={node ?? ''} class="node">
          <h3>{node ?? 'On no known node'}</h3>
          {all
            .filter(({ member }) => member.node === node)
            .map((one) => (
              <Member key={one.member.name} {...one} isPlanned={severity !== 'down' && severity !== 'degraded'} />
            ))}
        </div>
      ))}
    </div>
  );
}
