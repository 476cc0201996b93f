import type { World } from '../world/world.ts';

export interface Injection {
  what: string;
  /** Unset for a fault that is over at once. */
  heal?: () => void;
}

export interface Fault {
  weight: number;
  /** Gives nothing when the world is in no state for it. */
  inject(world: World): Injection | undefined;
}

/** The leader more often than not, and then the member that is about to lead. */
export function victimOf(world: World) {
  const { stage, record, kubelet } = world;
  const favourite = record?.leader ?? (stage.chance(0.5) ? record?.change.to : record?.change.from);
  return (stage.chance(0.55) && kubelet.sandboxes.get(favourite)) || stage.pick([...kubelet.sandboxes.values()]);
}
