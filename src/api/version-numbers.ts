const collator = new Intl.Collator('en', { numeric: true });

export const compareVersions = (a: string, b: string): number => collator.compare(a, b);

export const majorOf = (version: string): string => version.split('.')[0] ?? '';

export const isWithin = (version: string, range: string): boolean =>
  version === range || version.startsWith(`${range}.`);
