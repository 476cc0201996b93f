const prefixes = 'KMGTPE';

/** The bytes in a Kubernetes quantity such as `10Gi`, `500M` or `1e9`, rounded up. */
export function bytesOf(quantity: string | number): number {
  const [, digits, suffix = ''] = /^([\d.]+(?:[eE][+-]?\d+)?)(m|[kMGTPE]|[KMGTPE]i)?$/.exec(String(quantity)) ?? [];
  if (digits === undefined) throw new Error(`"${quantity}" is not a size`);
  if (suffix === 'm') return Math.ceil(Number(digits) / 1000);
  const power = suffix === '' ? 0 : prefixes.indexOf(suffix.charAt(0).toUpperCase()) + 1;
  return Math.ceil(Number(digits) * (suffix.endsWith('i') ? 1024 : 1000) ** power);
}
