import type { VNode } from 'preact';
import { render } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Link, Views } from '../views.ts';
import { BackupsView } from './backups.tsx';
import type { Connection } from './connection.ts';
import { useConnection } from './connection.ts';
import { FleetView } from './fleet.tsx';
import { onKey, TABS } from './keys.ts';
import { MirrorsView } from './mirrors.tsx';
import { OperationsView } from './operations.tsx';
import { clockTime, Empty, Now } from './parts.tsx';
import { SubjectPage } from './subject.tsx';

const currentPath = (): string => /^#\/([-\w./]*[-\w])\/?$/.exec(location.hash)?.[1]?.replaceAll('..', '') ?? 'fleet';

function View({ path, parts, link }: { path: string; parts: object; link: Link }): VNode {
  if (path === 'fleet') return <FleetView rows={parts as Views['fleet']} />;
  if (path === 'operations') return <OperationsView {...(parts as Views['operations'])} />;
  if (path === 'backups') return <BackupsView {...(parts as Views['backups'])} />;
  if (path === 'mirrors') return <MirrorsView rows={parts as Views['mirrors']} />;
  const { subject } = parts as Views['subject'];
  if (subject)
    return <SubjectPage key={path} subject={subject} gaps={[{ from: 0, until: link.startedAt }, ...link.gaps]} />;
  return <Empty text={`There is no ${path.replace('/', ' ')} here. It may have been deleted.`} />;
}

function ThemeButton(): VNode {
  const [isDark, setDark] = useState(matchMedia('(prefers-color-scheme: dark)').matches);
  const change = (): void => {
    document.documentElement.style.colorScheme = isDark ? 'light' : 'dark';
    setDark(!isDark);
  };
  return (
    <button type="button" onClick={change}>
      {isDark ? 'Light' : 'Dark'}
    </button>
  );
}

function alarmsOf({ isLost, link, now }: Connection): string[] {
  if (!isLost) return link?.alarms ?? [];
  const shown = link ? `This is how things stood at ${clockTime(now)}. ` : '';
  return [`The connection to baton ui is lost. ${shown}If it was started again, open its new URL.`];
}

function App(): VNode {
  const [path, setPath] = useState(currentPath);
  const main = useRef<HTMLElement>(null);
  const connection = useConnection(path);
  const { parts, link, now } = connection;
  const alarms = alarmsOf(connection);
  useLayoutEffect(() => {
    addEventListener('hashchange', () => {
      setPath(currentPath());
      main.current?.focus({ preventScroll: true });
      scrollTo(0, 0);
    });
    addEventListener('keydown', onKey);
  }, []);
  useEffect(() => void (document.title = `${path.split('/').at(-1)} · Baton`), [path]);
  return (
    <Now.Provider value={now}>
      <div class="top">
        <header>
          <strong>Baton</strong>
          <nav aria-label="Views">
            {Object.entries(TABS).map(([tab, title]) => (
              <a key={tab} href={`#/${tab}`} aria-current={tab === path ? 'page' : undefined}>
                {title}
              </a>
            ))}
          </nav>
          <span class="dim where">
            {link && [link.context, link.namespace ?? 'every namespace'].filter(Boolean).join(' · ')}
          </span>
          <span class={`live ${alarms.length > 0 ? 'down' : 'well'}`}>
            {alarms.length > 0 ? 'Out of date' : link && 'Live'}
          </span>
          <ThemeButton />
        </header>
        <div role="alert">
          {alarms.map((alarm) => (
            <p key={alarm}>{alarm}</p>
          ))}
        </div>
      </div>
      <main ref={main} tabIndex={-1} class={alarms.length > 0 ? 'stale' : undefined}>
        {parts && link ? (
          <View path={path} parts={parts} link={link} />
        ) : (
          <Empty text="Waiting for the first list of every resource." />
        )}
        {link?.notes.map((note) => (
          <p key={note} class="dim">
            {note}
          </p>
        ))}
      </main>
      <footer class="dim">
        This page only reads. Times are in {Intl.DateTimeFormat().resolvedOptions().timeZone}. <kbd>1</kbd>–<kbd>4</kbd>{' '}
        views, <kbd>/</kbd> filter, <kbd>j</kbd> <kbd>k</kbd> rows, <kbd>Enter</kbd> open.
      </footer>
    </Now.Provider>
  );
}

render(<App />, document.body);
