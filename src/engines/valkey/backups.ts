import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { BackupMethod } from '../../courier/method.ts';
import { outputOf } from '../../courier/tool.ts';
import { SNAPSHOT_FILE } from './data-directory.ts';
import { RUN_FILE } from './names.ts';

/** Valkey forks, and sends a snapshot as it would to a replica, with no file in between. */
export const valkeyBackups: BackupMethod = {
  file: SNAPSHOT_FILE,

  async *dump({ context, signal }) {
    const programs = join(context.runDirectory, RUN_FILE.programs);
    const env = { PATH: `${programs}:${process.env.PATH}` };
    yield* outputOf({ command: [join(programs, 'valkey-cli'), '--rdb', '-'], env }, signal);
    return undefined;
  },

  restore: ({ context, copy, signal }) =>
    pipeline(copy, createWriteStream(join(context.dataDirectory, SNAPSHOT_FILE), { mode: 0o600 }), { signal }),
};
