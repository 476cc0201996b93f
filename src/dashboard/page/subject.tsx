import type { VNode } from 'preact';
import type { Link, SubjectView } from '../views.ts';
import { BackupsTable, Protections } from './backups.tsx';
import { Images, PoolsAndPeers } from './mirrors.tsx';
import { OperationsTable } from './operations.tsx';
import { Actions, Age, Badge, Section, Table } from './parts.tsx';
import { TimelineSection } from './timeline.tsx';
import { Topology } from './topology.tsx';
import { Verdict } from './verdict.tsx';

function Events({ events }: SubjectView): VNode {
  return (
    <Table columns={['When', 'Reason', 'Message']}>
      {events.map(({ id, at, isWarning, reason, message }) => (
        <tr key={id}>
          <td class="tight">
            <Age of={at} />
          </td>
          <td>
            <Badge tone={isWarning ? 'degraded' : 'stopped'}>{reason}</Badge>
          </td>
          <td class="wide">{message}</td>
        </tr>
      ))}
    </Table>
  );
}

export function SubjectPage({ subject, gaps }: { subject: SubjectView; gaps: Link['gaps'] }): VNode {
  const { kind, namespace, name, severity, phase, engine, labels, mirror, operations, protection, backups } = subject;
  const [{ durability, epoch } = {}] = subject.components;
  const facts = [
    kind,
    engine,
    phase,
    durability && `${durability} durability`,
    epoch !== undefined && `epoch ${epoch}`,
  ];
  return (
    <>
      <div class="heading">
        <h1>
          <span class="dim">{namespace}/</span>
          {name}
        </h1>
        <Badge tone={severity} />
        {subject.isPaused && <Badge tone="stuck">Paused</Badge>}
        <span class="dim">{[...facts, ...labels].filter(Boolean).join(' · ')}</span>
      </div>
      <Verdict {...subject} />
      {mirror && (
        <Section title="Mirroring">
          <PoolsAndPeers {...mirror} />
          <Images {...mirror} />
        </Section>
      )}
      <TimelineSection timeline={subject.timeline} gaps={gaps} />
      <Section title="Members by node" aside={<span class="dim">Open one for its commands.</span>}>
        <Topology {...subject} />
        {subject.notes.map((note) => (
          <p key={note} class="dim">
            {note}
          </p>
        ))}
      </Section>
      {operations.length > 0 && (
        <Section title="Operations">
          <OperationsTable rows={operations} showsTargets={false} />
        </Section>
      )}
      {(protection ?? backups[0]) && (
        <Section title="Backups">
          {protection && <Protections list={[protection]} showsTargets={false} />}
          {backups.length > 0 && <BackupsTable rows={backups} showsTargets={false} />}
        </Section>
      )}
      {subject.events.length > 0 && (
        <Section title="Events">
          <Events {...subject} />
        </Section>
      )}
      <Section title="Commands">
        <div class="panel">
          <Actions list={subject.actions} />
        </div>
      </Section>
    </>
  );
}
