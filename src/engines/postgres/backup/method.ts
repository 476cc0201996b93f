import type { BackupMethod } from '../../../courier/method.ts';
import type { Folder } from '../../../repository/folder.ts';
import { Server } from '../server.ts';
import { pathFrom, runsOf } from './archive.ts';
import { baseBackup } from './base-backup.ts';
import { recover } from './recovery.ts';
import { indexAt, storedSegment } from './segments.ts';
import { Shipper } from './shipper.ts';

/** History files stay. They are tiny, and each later segment of their timeline needs them. */
async function* segmentsBefore(logFolder: Folder, position: bigint): AsyncGenerator<string> {
  for await (const { name } of logFolder.files())
    if ((storedSegment(name)?.index ?? Infinity) < indexAt(position)) yield name;
}

export const postgresBackups: BackupMethod = {
  file: 'base.tar',
  dump: baseBackup,
  halt: (context) => new Server(context, () => {}).kill(),
  restore: recover,
  log: {
    ship: (shipping) => new Shipper(shipping).run(),
    async findGaps(logFolder, catalogue) {
      const runs = await runsOf(logFolder.files(), catalogue);
      return (position) => pathFrom(runs, position).gap;
    },
    discardBefore: (logFolder, position) => logFolder.remove(segmentsBefore(logFolder, position)),
  },
};
