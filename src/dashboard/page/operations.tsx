import type { VNode } from 'preact';
import type { OperationRow, Views } from '../views.ts';
import { Age, Command, Empty, Phase, PlaceLink, Shown, Table } from './parts.tsx';

function Progress({ of }: { of: string | undefined }): VNode | null {
  const [done, total] = of?.split('/').map(Number) ?? [];
  return total ? (
    <>
      <progress value={done} max={total} aria-label="Done" /> {of}
    </>
  ) : null;
}

export function OperationsTable({ rows, showsTargets }: { rows: OperationRow[]; showsTargets: boolean }): VNode {
  return (
    <Table columns={['State', showsTargets && 'Target', 'Operation', 'Progress', 'Message', 'Created']}>
      {rows.map(({ name, target, verb, state, progress, message, members, createdAt, cancel }) => (
        <tr key={`${target.namespace}/${name}`}>
          <td>
            <Phase of={state} />
          </td>
          {showsTargets && (
            <td>
              <PlaceLink to={target} />
            </td>
          )}
          <td class="named">
            <b>{verb}</b> <div class="dim">{name}</div>
          </td>
          <td class="tight">
            <Progress of={progress} />
          </td>
          <td class="wide">
            {message}
            {members.length > 0 && (
              <ul class="steps">
                {members.map((member) => (
                  <li key={member.name} title={member.message}>
                    {member.name} <Phase of={member.phase} />
                  </li>
                ))}
              </ul>
            )}
            {cancel && <Command text={cancel} />}
          </td>
          <td class="tight">
            <Age of={createdAt} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

export function OperationsView({ rows = [], total }: Views['operations']): VNode {
  if (rows.length === 0)
    return <Empty text="There is no Operation. `baton restart NAME` makes one, as every verb does." />;
  return (
    <>
      <h1>Operations</h1>
      <OperationsTable rows={rows} showsTargets />
      <Shown count={rows.length} total={total} />
    </>
  );
}
