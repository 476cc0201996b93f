/** What a Cluster may say, and its author probably did not mean. None is refused, since each can also be on purpose. */
import type { Cluster } from '../../api/cluster.ts';
import { amountOf } from '../../api/quantity.ts';
import type { Fault } from './finding.ts';

export function storageSlips({ spec }: Cluster): Fault[] {
  return Object.entries(spec.components ?? {}).flatMap(([name, { storage = {} }]) => {
    const { size, onNodeLoss, rebuildAfterSeconds, autoGrow } = storage;
    const at = (...fields: string[]): string[] => ['spec', 'components', name, 'storage', ...fields];
    const slips: Fault[] = [];
    if (rebuildAfterSeconds !== undefined && onNodeLoss !== 'Rebuild')
      slips.push({ path: at('rebuildAfterSeconds'), message: 'this does nothing without onNodeLoss: Rebuild.' });
    if (autoGrow && size !== undefined && amountOf(autoGrow.limit) <= amountOf(size))
      slips.push({ path: at('autoGrow', 'limit'), message: `nothing grows until this is above the size, ${size}.` });
    return slips;
  });
}
