import type { Site } from '../world/site.ts';

export interface Injection {
  what: string;
  /** Unset for a fault that is over at once. */
  heal?: () => void;
}

export interface Fault<World extends Site = Site> {
  weight: number;
  /** Gives nothing when the world is in no state for it. */
  inject(world: World): Injection | undefined;
}

export function victimOf({ stage, linchpin, kubelet }: Site) {
  return (stage.chance(0.55) && kubelet.sandboxes.get(linchpin)) || stage.pick([...kubelet.sandboxes.values()]);
}
