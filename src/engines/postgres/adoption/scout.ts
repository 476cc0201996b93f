import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Findings, Scout, Scouting } from '../../../agent/scout.ts';
import { refused } from '../../../protocol/scouting.ts';
import { parametersToHold, readFields } from '../control-data.ts';
import { ownMajorVersion } from '../version.ts';
import { SEGMENT_BYTES } from '../wal.ts';
import { askOldServer } from './old-server.ts';

const UNASKED =
  'Extensions, collation versions and replication slots cannot be checked while it is stopped. The image needs the same extensions and C library, and every slot is dropped.';

const UNLOGGED = 'Any unlogged table is empty after a change of leader, the takeover included.';

/** A standby's control file can lag behind the timeline that it follows. */
function timelineOf(directory: string): number {
  const histories = readdirSync(join(directory, 'pg_wal')).filter((name) => /^[0-9A-F]{8}\.history$/.test(name));
  return Math.max(1, ...histories.map((name) => parseInt(name, 16)));
}

async function inspectFiles({ directory, parameters }: Scouting, signal: AbortSignal): Promise<Findings> {
  const fields = await readFields(directory, signal);
  const lowered = Object.entries(await parametersToHold(directory, parameters, signal));
  const canRewind = fields.get('Data page checksum version') !== '0' || fields.get('wal_log_hints setting') === 'on';
  return {
    leads: !['standby.signal', 'recovery.signal'].some((name) => existsSync(join(directory, name))),
    history: `timeline ${timelineOf(directory)} of system ${fields.get('Database system identifier')}`,
    obstacles: [
      fields.get('Bytes per WAL segment') !== String(SEGMENT_BYTES) &&
        'Its WAL segments are not of 16MB. Move the data with pg_dump.',
      readdirSync(join(directory, 'pg_tblspc')).length > 0 &&
        'Its layout is unknown: it has tablespaces. Move their tables to pg_default, and drop them.',
      ...lowered.map(
        ([name, value]) =>
          name !== 'max_wal_senders' &&
          `It runs with ${name} at ${value}, and the spec has less. Set that parameter, and lower it afterwards if you like.`,
      ),
    ].filter((text) => text !== false),
    notes: canRewind
      ? [UNLOGGED]
      : [
          UNLOGGED,
          'A rewind needs checksums or wal_log_hints, and it has neither. Baton turns wal_log_hints on. A member that diverges before that is copied anew.',
        ],
  };
}

export const postgresScout: Scout = {
  landmarks: 'PG_VERSION and global/pg_control',
  holdsData: (directory) => ['PG_VERSION', 'global/pg_control'].every((name) => existsSync(join(directory, name))),

  async inspect(scouting, signal) {
    const { directory, command, server } = scouting;
    const theirs = readFileSync(join(directory, 'PG_VERSION'), 'utf8').trim().slice(0, 10);
    const ours = String(await ownMajorVersion(command, signal));
    const obstacle =
      (theirs !== ours && `It holds PostgreSQL ${theirs}, and the spec runs ${ours}. Write the version "${theirs}".`) ||
      (lstatSync(join(directory, 'pg_wal')).isSymbolicLink() &&
        'Its layout is unknown: pg_wal is a link. Move the WAL into the data directory, or use bootstrap.replicate.');
    if (obstacle) return refused(obstacle);
    const files = await inspectFiles(scouting, signal);
    const asked = server ? await askOldServer({ ...scouting, server }, signal) : { obstacles: [], notes: [UNASKED] };
    return {
      ...files,
      ...asked,
      obstacles: [...files.obstacles, ...asked.obstacles],
      notes: [...files.notes, ...asked.notes],
    };
  },
};
