const FACTORS: Record<string, number> = {
  n: 1e-9,
  u: 1e-6,
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  P: 1e15,
  E: 1e18,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
  Pi: 2 ** 50,
  Ei: 2 ** 60,
};

/** Rounded up to a whole number of the largest unit that adds little. */
export function sizeOf(bytes: number): string {
  const unit = bytes >= amountOf('4Gi') ? 'Gi' : 'Mi';
  return `${Math.ceil(bytes / amountOf(`1${unit}`))}${unit}`;
}

/** The size of a Kubernetes quantity, for comparing two. */
export function amountOf(quantity: string | number): number {
  const [, digits = '', suffix = ''] = /^(.*?)([KMGTPE]i|[numkMGTPE])?$/.exec(String(quantity)) ?? [];
  return Number(digits) * (FACTORS[suffix] ?? 1);
}
