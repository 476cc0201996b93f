/** Baton elects the leader, the engine does, or a stateless set drains its members. */
export const SEED_KINDS = ['record', 'group', 'tiers'] as const;
export type SeedKind = (typeof SEED_KINDS)[number];

export function kindOf(seed: number): SeedKind {
  if (seed % 8 === 0) return 'tiers';
  return seed % 3 === 0 ? 'group' : 'record';
}

export function seedsFrom(first: number, count: number, only?: SeedKind): number[] {
  const seeds: number[] = [];
  for (let seed = first; seeds.length < count; seed++) if (!only || kindOf(seed) === only) seeds.push(seed);
  return seeds;
}
