import type { Random } from '../../base/random.ts';
import { randomId } from '../../base/random.ts';
import type { Volume } from '../volume.ts';
import type { PeerDriver } from './driver.ts';

export function isSeated(name: string, { state }: Volume): boolean {
  return state.assignment?.roster.seats[name]?.volumeId === state.volumeId && state.data !== 'foreign';
}

/** A member that lost its data has forgotten its votes too. So it counts as a new volume, which no roster seats yet. */
export async function checkVolume(volume: Volume, driver: PeerDriver, random: Random): Promise<void> {
  const hasData = await driver.hasData();
  const { data } = volume.state;
  if (data === 'intact' && !hasData)
    await volume.update({ volumeId: randomId(random), data: 'empty', recoveredFrom: undefined });
  if (data === 'empty' || data === 'foreign') {
    await volume.update({ data: hasData && !driver.adoptsData ? 'foreign' : 'empty' });
  }
}
