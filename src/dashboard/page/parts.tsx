/** What every view is made of. Whatever comes from the cluster is a child or an attribute, and so stays text. */
import type { ComponentChildren, VNode } from 'preact';
import { createContext } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { age } from '../../cli/output/units.ts';
import type { Action, Place, Severity } from '../views.ts';
import { pathOf } from '../views.ts';

/** The server's time, which stands still while the connection is lost. */
export const Now = createContext(0);

export const SEVERITY_WORDS: Record<Severity, string> = {
  down: 'Down',
  degraded: 'Degraded',
  stuck: 'Stuck',
  risk: 'At risk',
  busy: 'Changing',
  well: 'Healthy',
  stopped: 'Stopped',
};

export function Badge({ tone, children }: { tone: Severity; children?: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children ?? SEVERITY_WORDS[tone]}</span>;
}

const TONES: Record<string, Severity> = {
  Succeeded: 'well',
  Running: 'busy',
  Cancelling: 'busy',
  Blocked: 'stuck',
  Failed: 'down',
};

export const Phase = ({ of }: { of: string }): VNode => <Badge tone={TONES[of] ?? 'stopped'}>{of}</Badge>;

export function Age({ of, suffix = ' ago' }: { of: string | undefined; suffix?: string }): VNode | null {
  const now = new Date(useContext(Now));
  return of ? <time dateTime={of} title={of}>{`${age(of, now)}${suffix}`}</time> : null;
}

export const clockTime = (ms: number): string => new Date(ms).toLocaleTimeString([], { hourCycle: 'h23' });

export function PlaceLink({ to }: { to: Place }): VNode {
  return (
    <a class="stop place" href={`#/${pathOf(to)}`}>
      <span class="dim">{to.namespace}/</span>
      {to.name}
    </a>
  );
}

export function Command({ text }: { text: string }): VNode {
  const [outcome, setOutcome] = useState<string>();
  const copy = (): void =>
    void navigator.clipboard.writeText(text).then(
      () => setOutcome('Copied'),
      () => setOutcome('Select it'),
    );
  return (
    <span class="command">
      <code>{text}</code>
      <button type="button" title={`Copy ${text}`} onClick={copy} onBlur={() => setOutcome(undefined)}>
        {outcome ?? 'Copy'}
      </button>
    </span>
  );
}

export function Actions({ list }: { list: Action[] }): VNode {
  return (
    <dl class="actions">
      {list.map(({ title, command }) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd>
            <Command text={command} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Shows what stands between backticks as code. */
export function Prose({ text }: { text: string }): VNode {
  return <>{text.split('`').map((piece, index) => (index % 2 === 1 ? <code key={index}>{piece}</code> : piece))}</>;
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section aria-label={title}>
      <div class="heading">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** An empty title leaves its column out. */
export function Table({ columns, children }: { columns: (string | false)[]; children: ComponentChildren }): VNode {
  return (
    <div class="scroller">
      <table>
        <thead>
          <tr>{columns.map((column) => column && <th key={column}>{column}</th>)}</tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export const Empty = ({ text }: { text: string }): VNode => (
  <p class="empty">
    <Prose text={text} />
  </p>
);

export const Shown = ({ count, total = 0 }: { count: number; total?: number }): VNode | null =>
  count < total ? <p class="dim">{`Showing ${count} of ${total}.`}</p> : null;

const PAGE = 100;

/** A browser lays a long table out slowly, so the rest comes when it is asked for. */
export function usePaged<T>(rows: T[]): [T[], VNode | null] {
  const [limit, setLimit] = useState(PAGE);
  const more = (
    <button type="button" class="more" onClick={() => setLimit(limit * 4)}>
      {`Show more of the other ${rows.length - limit}`}
    </button>
  );
  return [rows.slice(0, limit), rows.length > limit ? more : null];
}
