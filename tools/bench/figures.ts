export const medianOf = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;

/** Text goes to the left of its column, and figures to the right. */
export function printTable(rows: string[][]): void {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  const isFigures = (column: number): boolean => rows.slice(1).every((row) => /^([\d-]|$)/.test(row[column] ?? ''));
  const padded = (text: string, column: number): string =>
    text[isFigures(column) ? 'padStart' : 'padEnd'](widths[column] ?? 0);
  console.log(`\n${rows.map((row) => row.map(padded).join('   ').trimEnd()).join('\n')}`);
}
