import type { Usage } from '../usage.ts';

/** From the first object's creation until the last is ready. */
export interface Convergence {
  ms: number;
  usage: Usage;
  writes: Record<string, number>;
  /** The 99th percentile, and the worst. */
  lagMs?: number[];
}

/** What only Baton is put through. */
export interface Ordeals {
  idleCpuShare: number;
  writesAtRest: number;
  failoverMs: Record<'alone' | 'inFleet' | 'inRollout', number>;
  restartMs: number;
  nodeLoss: { leaders: number; ms: number };
  peakMiB: number;
}

export interface FleetFigures {
  convergence: Convergence;
  ordeals?: Ordeals;
}
