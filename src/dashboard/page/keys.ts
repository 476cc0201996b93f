/** Everything is a link or a button, so Tab reaches it. These only shorten the way. */

export const TABS = { fleet: 'Fleet', operations: 'Operations', backups: 'Backups', mirrors: 'Mirrors' };

const STEPS: Record<string, number> = { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1 };

function step(by: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>('main .stop')];
  const at = rows.indexOf(document.activeElement as HTMLElement);
  rows[Math.max(0, Math.min(rows.length - 1, at + by))]?.focus();
}

export function onKey(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey || altKey) return;
  const isTyping = target instanceof HTMLInputElement;
  const isOnRow = target instanceof HTMLElement && target.matches('.stop');
  const [by, tab] = [STEPS[key], Object.keys(TABS)[Number(key) - 1]];
  // Elsewhere the arrows scroll.
  if (by && (key.length > 1 ? isTyping || isOnRow : !isTyping)) step(by);
  else if (isTyping && key === 'Enter') document.querySelector<HTMLElement>('main .stop')?.click();
  else if (isTyping) return key === 'Escape' ? target.blur() : undefined;
  else if (key === '/') document.querySelector('input')?.focus();
  else if (tab) location.hash = `/${tab}`;
  else return;
  event.preventDefault();
}
