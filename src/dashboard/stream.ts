/** Pushes one view to one page, as server-sent events. */
import type { ServerResponse } from 'node:http';
import { messageOf } from '../base/logger.ts';
import { CloseUp, OWNER_LABELS } from './close-up.ts';
import type { Fleet } from './fleet.ts';
import { LISTS } from './lists.ts';
import type { Update } from './views.ts';
import { HEARTBEAT_MS } from './views.ts';

/** Changes that come within this are sent together. */
const GATHER_MS = 100;
const NAME = '[a-z0-9][-a-z0-9.]{0,252}';
const PLACE = new RegExp(`^(${Object.keys(OWNER_LABELS).join('|')})/(${NAME})/(${NAME})$`);

/** Gives what reads the view that a page asks for. One that cannot exist is empty. */
function follow(fleet: Fleet, path: string, onChange: () => void, signal: AbortSignal): () => object {
  fleet.onChange(onChange, signal);
  if (Object.hasOwn(LISTS, path)) return () => LISTS[path as keyof typeof LISTS](fleet);
  const [, kind, namespace, name] = PLACE.exec(path) ?? [];
  if (!kind || !namespace || !name) return () => ({});
  const closeUp = new CloseUp(fleet, { kind, namespace, name }, onChange, signal);
  return () => closeUp.view;
}

export function stream(fleet: Fleet, path: string, response: ServerResponse): void {
  const closed = new AbortController();
  let sent = new Map<string, string>();
  let gathering: NodeJS.Timeout | undefined;

  const difference = (): Pick<Update, 'changed' | 'removed'> => {
    const parts = Object.entries(read()).filter(([, part]) => part !== undefined);
    const [before, now] = [sent, new Map(parts.map(([name, part]) => [name, JSON.stringify(part)]))];
    sent = now;
    return {
      changed: Object.fromEntries(parts.filter(([name]) => before.get(name) !== now.get(name))),
      removed: [...before.keys()].filter((name) => !now.has(name)),
    };
  };
  const send = (): void => {
    gathering = undefined;
    // A page that does not read gets everything in one message, when it does.
    if (closed.signal.aborted || response.writableNeedDrain) return;
    const update: Update = { now: Date.now(), link: fleet.link, changed: {}, removed: [] };
    try {
      if (update.link.isLoaded) Object.assign(update, difference());
    } catch (error) {
      update.link.alarms.push(`This view cannot be shown: ${messageOf(error)}`);
    }
    response.write(`data: ${JSON.stringify(update)}\n\n`);
  };
  const read = follow(fleet, path, () => (gathering ??= setTimeout(send, GATHER_MS)), closed.signal);
  const heartbeat = setInterval(send, HEARTBEAT_MS);
  response.on('close', () => {
    clearInterval(heartbeat);
    closed.abort();
  });
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send();
}
