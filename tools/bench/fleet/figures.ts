import type { Usage } from '../usage.ts';

/** From the first object's creation until the last is ready. */
export interface Convergence {
  ms: number;
  usage: Usage;
  writes: Record<string, number>;
  /** The 99th percentile, and the worst. */
  lagMs?: number[];
}

/** Until the first of a node's leaders is replaced, and until the last. */
export interface NodeLoss {
  leaders: number;
  firstMs: number;
  ms: number;
}

export interface Sights {
  series: number;
  scrapeMs: number;
  kubectlMs: number;
  /** Until the page shows the fleet: from the start of `baton ui`, and from a reload. */
  startMs: number;
  loadMs: number;
  filterMs: number;
  changeMs: number;
  /** Of `baton ui`. */
  peakMiB: number;
}

/** What only Baton is put through. */
export interface Ordeals {
  sights: Sights;
  idleCpuShare: number;
  writesAtRest: number;
  failoverMs: Record<'alone' | 'inFleet' | 'inRollout', number>;
  restartMs: number;
  nodeLoss: NodeLoss;
  nodeLossWithRestart: NodeLoss;
  peakMiB: number;
}

export interface FleetFigures {
  convergence: Convergence;
  ordeals?: Ordeals;
}
