/** An RbdMirror's part of `status`: its peers, its pools, and the lag of each image. */
import type { PeerStatus, PoolStatus, RbdMirror } from '../../api/rbd-mirror.ts';
import type { ImageFigures } from '../../protocol/mirror.ts';
import { mirrorFigures } from '../../protocol/mirror.ts';
import type { Reading } from '../agents.ts';
import { table } from '../output/table.ts';
import { paint } from '../output/text.ts';
import { age, imageLag } from '../output/units.ts';
import type { Layout } from './layout.ts';
import { cell } from './layout.ts';

export interface Mirroring {
  peers: PeerStatus[];
  pools: PoolStatus[];
  /** Unset where no agent could be asked. */
  images?: ImageFigures[];
}

export function mirroringOf({ status }: RbdMirror, readings: Map<string, Reading>): Mirroring {
  const figures = [...readings.values()].map(({ replication }) => mirrorFigures.safeParse(replication?.details).data);
  return { peers: status?.peers ?? [], pools: status?.pools ?? [], images: figures.find(Boolean)?.images };
}

const judged = (text: string | undefined, good: string): string => cell(text, text === good ? 'green' : 'yellow');

function section(title: string, header: string[], rows: string[][]): string[] {
  return rows.length > 0 ? [paint('bold', title), ...table([header, ...rows]).map((line) => `  ${line}`)] : [];
}

export function mirroringSections({ peers, pools, images = [] }: Mirroring, { now, isWide }: Layout): string[][] {
  const peerRows = peers.map((peer) => [
    ...[peer.secretName, peer.pool, peer.direction].map((text) => cell(text)),
    judged(peer.state, 'Connected'),
    cell(peer.site),
  ]);
  const poolRows = pools.map(({ name, mode, daemonHealth, imageHealth, leader, states = {} }) => [
    cell(name),
    cell(mode),
    judged(daemonHealth, 'OK'),
    judged(imageHealth, 'OK'),
    cell(leader),
    cell(
      Object.entries(states)
        .map(([state, count]) => `${count} ${state}`)
        .join(', '),
    ),
  ]);
  const imageRows = images.map((image) => [
    cell(`${image.pool}/${image.name}`),
    cell(image.isPrimary ? 'primary' : 'copy', image.isPrimary ? 'cyan' : undefined),
    judged(image.state, 'up+replaying'),
    cell(imageLag(image)),
    cell(image.copyTakenAt && `${age(image.copyTakenAt, now)} ago`),
    ...(isWide ? [cell(image.note)] : []),
  ]);
  return [
    section('Peers', ['SECRET', 'POOL', 'DIRECTION', 'STATE', 'SITE'], peerRows),
    section('Pools', ['POOL', 'MODE', 'DAEMONS', 'IMAGES', 'LEADER', 'STATES'], poolRows),
    section('Images', ['IMAGE', 'HERE', 'THE COPY IS', 'LAG', 'ITS SNAPSHOT', ...(isWide ? ['NOTE'] : [])], imageRows),
  ];
}
