import type { GroupWorld } from '../group/world.ts';
import type { World } from '../world/world.ts';

export type Host = World | GroupWorld;

/** A long event that meets a set at rest, and that has to end without anybody's help. */
export interface Episode {
  name: string;
  fits(world: Host): unknown;
  play(world: Host): Promise<void>;
}

export const UNATTENDED = 'Routine events need nobody';

export const conditionOf = ({ set }: Host, type: string) => set?.status?.conditions?.find((one) => one.type === type);

/** Runs until it holds, and gives whether it does. */
export async function demand(world: Host, what: string, holds: () => unknown, maxMs = 200_000): Promise<boolean> {
  const isReached = await world.until(holds, maxMs);
  const said = world.set?.status?.conditions?.map(({ message }) => message).join(' ');
  if (!isReached) world.stage.violate(UNATTENDED, `${what}: ${said}`);
  return isReached;
}

/** Gives a function that fails the run if the writes have paused for longer than that since. */
export function watchPauses(world: Host): (limitMs: number) => void {
  const { clock } = world.stage;
  let longestMs = 0;
  const sample = () => {
    longestMs = Math.max(longestMs, clock.now() - world.lastWriteAt);
    cancel = clock.after(250, sample);
  };
  let cancel = clock.after(250, sample);
  return (limitMs) => {
    cancel();
    if (longestMs > limitMs)
      world.stage.violate('Baton does not cause the outage', `writes paused for ${longestMs} ms`);
  };
}

/** An operator on a node that is lost is made again on another. */
export function loseNode({ kubelet, operators }: Host, node: string): void {
  kubelet.lose(node);
  for (const operator of operators.filter((one) => one.node === node)) {
    operator.process.kill(false);
    operator.node = `${operator.name}-node`;
  }
}
