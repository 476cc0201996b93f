import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { FleetRow, Views } from '../views.ts';
import { pathOf, SEVERITIES } from '../views.ts';
import { Age, Badge, Empty, PlaceLink, SEVERITY_WORDS, Table, usePaged } from './parts.tsx';

const worstFirst = (a: FleetRow, b: FleetRow): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
  Number(b.needsYou) - Number(a.needsYou) ||
  (`${a.namespace} ${a.name}` < `${b.namespace} ${b.name}` ? -1 : 1);

function matches(row: FleetRow, words: string[]): boolean {
  const { engine, phase, severity, headline, labels } = row;
  const text = [pathOf(row), engine, phase, SEVERITY_WORDS[severity], headline?.reason, ...labels]
    .join(' ')
    .toLowerCase();
  return words.every((word) => text.includes(word));
}

function Row({ row }: { row: FleetRow }): VNode {
  const { severity, needsYou, kind, engine, ready, members, headline } = row;
  return (
    <tr>
      <td>
        <Badge tone={severity} />
      </td>
      <td>
        <PlaceLink to={row} />
      </td>
      <td class="tight">{engine || kind}</td>
      <td class="tight">{`${ready}/${members}`}</td>
      <td class="wide">
        {headline && (
          <span class="clamped" title={headline.message}>
            <b>{headline.reason}</b> {headline.message}
          </span>
        )}
      </td>
      <td class="tight">
        <Age of={headline?.since} suffix="" />
      </td>
      <td class="tight">{needsYou && <b class="call">Step in</b>}</td>
    </tr>
  );
}

export function FleetView({ rows }: { rows: Views['fleet'] }): VNode {
  const [filter, setFilter] = useState('');
  const all = useMemo(() => Object.values(rows).toSorted(worstFirst), [rows]);
  const found = useMemo(() => all.filter((row) => matches(row, filter.toLowerCase().split(/\s+/))), [all, filter]);
  const [shown, more] = usePaged(found);
  const needy = all.filter(({ needsYou }) => needsYou).length;
  useEffect(() => void (document.title = `${needy > 0 ? `(${needy}) ` : ''}fleet · Baton`));
  if (all.length === 0)
    return <Empty text="There is no Cluster here yet. Make one: `baton create NAME --engine ENGINE`" />;
  return (
    <>
      <div class="heading">
        <h1>{needy === 0 ? 'Nothing needs you' : `${needy} of ${all.length} ${needy === 1 ? 'needs' : 'need'} you`}</h1>
        {SEVERITIES.map((tone) => {
          const count = all.filter(({ severity }) => severity === tone).length;
          return count > 0 && <Badge key={tone} tone={tone}>{`${count} ${SEVERITY_WORDS[tone].toLowerCase()}`}</Badge>;
        })}
        <input
          type="search"
          aria-label="Filter"
          placeholder="Name, engine, state or label"
          value={filter}
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
      </div>
      <Table columns={['State', 'Name', 'Engine', 'Ready', 'What is going on', 'For', 'Needs you']}>
        {shown.map((row) => (
          <Row key={pathOf(row)} row={row} />
        ))}
      </Table>
      {found.length === 0 && <Empty text="Nothing matches the filter." />}
      {more}
    </>
  );
}
