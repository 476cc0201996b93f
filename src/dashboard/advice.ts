/** What to do about each reason, read from the troubleshooting page, so that it is written once. */
import type { Wait } from '../control/conditions.ts';

/** The whole advice for a fault that ends by itself, however long that takes. Nobody is asked to step in for it. */
export const ONLY_WAIT = 'Wait';

export type Adviser = (kind: string, fault: Wait) => string | undefined;

/** The first and the last cell of each row under a heading, without links. */
function rowsUnder(page: string, heading: string): [string, string][] {
  const section = page.split(/^## /m).find((one) => one.startsWith(`${heading}\n`)) ?? '';
  return (section.match(/^\| .* \|$/gm) ?? []).map((row) => {
    const cells = row
      .replaceAll(/\[([^\]]*)\]\([^)]*\)/g, '$1')
      .slice(2, -2)
      .split(' | ');
    return [cells[0] ?? '', cells.at(-1) ?? ''];
  });
}

const keyedBy = (pattern: RegExp, rows: [string, string][]): [string, string][] =>
  rows.flatMap(([first, advice]) =>
    [...first.matchAll(pattern)].map(([, key = '']): [string, string] => [key, advice]),
  );

export function adviserFrom(page: string): Adviser {
  const common = rowsUnder(page, 'Clusters and MemberSets');
  const byReason = new Map(keyedBy(/`(\w+)`/g, common));
  const ofMirrors = new Map(keyedBy(/`(\w+)`/g, rowsUnder(page, 'RbdMirrors')));
  const byPhrase = keyedBy(/"([^"]+)"/g, common);
  return (kind, { reason, message }) => {
    // For this reason the page only points to its table of what can be wrong with one member.
    const ofMember = reason === 'MembersDown' ? byPhrase.find(([phrase]) => message.includes(phrase)) : undefined;
    return ofMember?.[1] ?? (kind === 'RbdMirror' ? ofMirrors.get(reason) : undefined) ?? byReason.get(reason);
  };
}
