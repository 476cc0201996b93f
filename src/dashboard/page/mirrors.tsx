import type { VNode } from 'preact';
import { imageLag } from '../../cli/output/units.ts';
import type { MirrorRow, Severity, SubjectView, Views } from '../views.ts';
import { pathOf, SEVERITIES } from '../views.ts';
import { Age, Badge, Empty, PlaceLink, Shown, Table } from './parts.tsx';

const TONES: Record<string, Severity> = {
  OK: 'well',
  Connected: 'well',
  replaying: 'well',
  Pending: 'busy',
  starting: 'busy',
  UNKNOWN: 'stopped',
  WARNING: 'degraded',
  stale: 'degraded',
};

const Health = ({ of = 'UNKNOWN' }: { of?: string }): VNode => (
  <Badge tone={TONES[of] ?? 'down'}>{of.replace('_', '-')}</Badge>
);

export function PoolsAndPeers({ pools, peers }: MirrorRow): VNode {
  return (
    <>
      {pools.length === 0 ? (
        <Empty text="No pool is known to be mirrored. `baton mirror token` enables one." />
      ) : (
        <Table columns={['Pool', 'Daemons', 'Images', 'Mirrored', 'Leader', 'Message']}>
          {pools.map(({ name, daemonHealth, imageHealth, images, replaying, leader, message }) => (
            <tr key={name}>
              <td class="named">{name}</td>
              <td>
                <Health of={daemonHealth} />
              </td>
              <td>
                <Health of={imageHealth} />
              </td>
              <td class="tight">{images !== undefined && `${replaying}/${images}`}</td>
              <td class="tight">{leader}</td>
              <td class="wide">{message}</td>
            </tr>
          ))}
        </Table>
      )}
      {peers.length > 0 && (
        <Table columns={['Peer', 'State', 'Pool', 'Direction', 'Site', 'Message']}>
          {peers.map(({ secretName, state, pool, direction, site, message }) => (
            <tr key={secretName}>
              <td class="named">{secretName}</td>
              <td>
                <Health of={state} />
              </td>
              <td class="tight">{pool}</td>
              <td class="tight">{direction}</td>
              <td class="named">{site}</td>
              <td class="wide">{message}</td>
            </tr>
          ))}
        </Table>
      )}
    </>
  );
}

export function Images({ images = [], imageCount }: NonNullable<SubjectView['mirror']>): VNode | null {
  if (images.length === 0) return null;
  return (
    <>
      <Table columns={['Image', 'Its copy', 'Here', 'Lag', 'Snapshot', 'Ceph says']}>
        {images.map((image) => (
          <tr key={`${image.pool}/${image.name}`}>
            <td class="named">{`${image.pool}/${image.name}`}</td>
            <td>
              <Health of={image.standing} />
            </td>
            <td>{image.isPrimary ? 'primary' : 'copy'}</td>
            <td class="tight">{imageLag(image)}</td>
            <td class="tight">
              <Age of={image.copyTakenAt} />
            </td>
            <td class="wide">{[image.state, image.note].filter(Boolean).join(': ')}</td>
          </tr>
        ))}
      </Table>
      <Shown count={images.length} total={imageCount} />
    </>
  );
}

export function MirrorsView({ rows }: { rows: Views['mirrors'] }): VNode {
  const mirrors = Object.values(rows).toSorted(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
  );
  if (mirrors.length === 0) return <Empty text="There is no RbdMirror here." />;
  return (
    <>
      <h1>Mirrors</h1>
      {mirrors.map((mirror) => (
        <section key={pathOf(mirror.target)}>
          <div class="heading">
            <h2>
              <PlaceLink to={mirror.target} />
            </h2>
            <Badge tone={mirror.severity} />
          </div>
          <PoolsAndPeers {...mirror} />
        </section>
      ))}
    </>
  );
}
