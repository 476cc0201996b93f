import { warn } from '../output/streams.ts';
import type { Finding } from './finding.ts';
import { isError } from './finding.ts';

const MAX_SHOWN = 100;

/** File by file, and then by line. */
export function inOrder(findings: Finding[]): Finding[] {
  const ranks = new Map([...new Set(findings.map(({ file }) => file))].map((file, rank) => [file, rank]));
  const rankOf = ({ file }: Finding): number => ranks.get(file) ?? 0;
  return findings.toSorted((a, b) => rankOf(a) - rankOf(b) || (a.line ?? 0) - (b.line ?? 0));
}

/** As compilers write them, so that editors can jump to the line. */
export function lineOf({ severity, file, line, field, message }: Finding): string {
  return [line === undefined ? file : `${file}:${line}`, severity, field, message].filter(Boolean).join(': ');
}

export function printFindings(findings: Finding[]): void {
  const errors = findings.filter(isError);
  const worthShowing = findings.length > MAX_SHOWN && errors.length > 0 ? errors : findings;
  const shown = inOrder(worthShowing).slice(0, MAX_SHOWN);
  for (const finding of shown) warn(lineOf(finding));
  if (shown.length < findings.length) warn(`And ${findings.length - shown.length} more, which -o json lists.`);
}
