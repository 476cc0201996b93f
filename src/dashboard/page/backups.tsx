import type { VNode } from 'preact';
import { sizeOf } from '../../cli/output/units.ts';
import type { BackupRow, Protection, Views } from '../views.ts';
import { pathOf } from '../views.ts';
import { Age, Badge, Command, Empty, Phase, PlaceLink, Section, Shown, Table, usePaged } from './parts.tsx';

/** Those at risk, and then those whose last backup is oldest. */
const rankOf = ({ risk, lastGoodAt = '' }: Protection): string => `${risk ? 0 : 1}${lastGoodAt}`;

export function Protections({ list, showsTargets }: { list: Protection[]; showsTargets: boolean }): VNode {
  const [shown, more] = usePaged(list.toSorted((a, b) => (rankOf(a) < rankOf(b) ? -1 : 1)));
  return (
    <>
      <Table
        columns={['State', showsTargets && 'Target', 'Last good', 'Recoverable from', 'Stored', 'Schedule', 'Notes']}
      >
        {shown.map(({ target, risk, lastGoodAt, earliest, count, schedule, command }) => (
          <tr key={pathOf(target)}>
            <td>
              {risk ? (
                <Badge tone="risk" />
              ) : lastGoodAt ? (
                <Badge tone="well" />
              ) : (
                <Badge tone="stopped">None yet</Badge>
              )}
            </td>
            {showsTargets && (
              <td>
                <PlaceLink to={target} />
              </td>
            )}
            <td class="tight">{lastGoodAt ? <Age of={lastGoodAt} /> : 'never'}</td>
            <td class="tight">
              <Age of={earliest} />
            </td>
            <td>{count}</td>
            <td class="tight">{schedule ? <code>{schedule}</code> : 'none'}</td>
            <td class="wide">
              {risk && <div>{risk}</div>}
              <Command text={command} />
            </td>
          </tr>
        ))}
      </Table>
      {more}
    </>
  );
}

export function BackupsTable({ rows, showsTargets }: { rows: BackupRow[]; showsTargets: boolean }): VNode {
  return (
    <Table columns={['State', showsTargets && 'Target', 'Backup', 'Size', 'Message', 'Created']}>
      {rows.map(({ name, target, phase, storedBytes, message, createdAt }) => (
        <tr key={`${target.namespace}/${name}`}>
          <td>
            <Phase of={phase} />
          </td>
          {showsTargets && (
            <td>
              <PlaceLink to={target} />
            </td>
          )}
          <td class="named">{name}</td>
          <td class="tight">{sizeOf(storedBytes)}</td>
          <td class="wide">{message}</td>
          <td class="tight">
            <Age of={createdAt} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

export function BackupsView({ protections = [], unprotected = 0, rows = [], total }: Views['backups']): VNode {
  if (protections.length + rows.length === 0)
    return <Empty text="Nothing here is backed up. Give a Cluster `spec.backup`." />;
  return (
    <>
      <h1>Backups</h1>
      {protections.length > 0 && <Protections list={protections} showsTargets />}
      {unprotected > 0 && <p class="dim">{`Clusters without a repository: ${unprotected}.`}</p>}
      {rows.length > 0 && (
        <Section title="Latest">
          <BackupsTable rows={rows} showsTargets />
          <Shown count={rows.length} total={total} />
        </Section>
      )}
    </>
  );
}
