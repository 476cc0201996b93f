import { useEffect, useState } from 'preact/hooks';
import type { Link, Update } from '../views.ts';
import { HEARTBEAT_MS } from '../views.ts';

const SILENT_MS = 3 * HEARTBEAT_MS;
const AGAIN_MS = 1000;

export interface Connection {
  /** Unset until this very view has come. */
  parts?: Record<string, unknown>;
  link?: Link;
  /** The server's time at its last message. */
  now: number;
  isLost: boolean;
}

function patched(parts: Record<string, unknown> | undefined, { changed, removed }: Update): Record<string, unknown> {
  if (parts && removed.length === 0 && Object.keys(changed).length === 0) return parts;
  const next = { ...parts, ...changed };
  for (const name of removed) delete next[name];
  return next;
}

/** Follows one view, and keeps the last that it heard while it tries again. */
export function useConnection(path: string): Connection {
  const [state, setState] = useState<Connection & { path?: string }>({ now: Date.now(), isLost: false });
  useEffect(() => {
    let source: EventSource | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const hangUp = (next?: () => void): void => {
      source?.close();
      clearTimeout(timer);
      if (next) timer = setTimeout(next, AGAIN_MS);
    };
    const lose = (): void => {
      setState((last) => ({ ...last, isLost: true }));
      hangUp(connect);
    };
    const expectNews = (): void => {
      clearTimeout(timer);
      timer = setTimeout(lose, SILENT_MS);
    };
    function connect(): void {
      hangUp();
      // A browser opens only six connections to one server, so a hidden tab gives its own up.
      if (document.hidden) return;
      let parts: Connection['parts'];
      source = new EventSource(`views/${path}`);
      source.onerror = lose;
      source.onmessage = ({ data }: MessageEvent<string>) => {
        const update = JSON.parse(data) as Update;
        parts = update.link.isLoaded ? patched(parts, update) : undefined;
        setState({ path, parts, link: update.link, now: update.now, isLost: false });
        expectNews();
      };
      expectNews();
    }
    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      hangUp();
    };
  }, [path]);
  return state.path === path ? state : { ...state, parts: undefined };
}
