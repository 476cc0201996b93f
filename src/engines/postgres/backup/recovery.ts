/** Unpacks a base backup and replays the archive, closed to everybody. It ends as a primary that was shut down cleanly. */
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { NO_LATER_COMMIT } from '../../../protocol/backups.ts';
import type { DriverContext } from '../../../agent/driver.ts';
import type { Restoration } from '../../../courier/method.ts';
import { feed } from '../../../courier/tool.ts';
import type { Parameters } from '../config.ts';
import { accessPath, configPath, renderParameters, walLimits } from '../config.ts';
import { volumeBytesOf } from '../config-files.ts';
import { parametersToHold, readControlState } from '../control-data.ts';
import { Server } from '../server.ts';
import type { Path } from './archive.ts';
import { pathFrom, runsOf } from './archive.ts';
import { RESTORE_COMMAND, SPOOL, WalSupply } from './wal-supply.ts';

const SHUTDOWN_MS = 30 * 60_000;

/** A backup alone is replayed to the end of its own WAL. The target `immediate` is missed if no record follows it. */
function targetOf({ goal }: Restoration, { runs }: Path): Parameters {
  return {
    recovery_target_timeline: runs.at(-1)?.timeline ?? 'current',
    recovery_target_action: 'promote',
    // As a setting, a time cannot name its zone by a letter.
    ...(typeof goal === 'object' && { recovery_target_time: goal.time.replace(/Z$/, '+00') }),
  };
}

async function configure(own: DriverContext, target: Parameters, signal: AbortSignal): Promise<void> {
  const { dataDirectory, runDirectory, startupParameters } = own;
  const parameters = {
    ...walLimits(volumeBytesOf(dataDirectory)),
    wal_keep_size: 0,
    ...startupParameters,
    ...(await parametersToHold(dataDirectory, startupParameters, signal)),
    ...target,
    listen_addresses: '',
    unix_socket_directories: runDirectory,
    hba_file: accessPath(own),
    ident_file: '/dev/null',
    lc_messages: 'C',
    log_timezone: 'UTC',
    hot_standby: 'off',
    restart_after_crash: 'off',
    restore_command: RESTORE_COMMAND,
  };
  await mkdir(runDirectory, { recursive: true, mode: 0o700 });
  await writeFile(accessPath(own), 'local all all reject\n');
  await writeFile(configPath(own), renderParameters(parameters));
  // Settings come from the spec, and none from the bucket.
  for (const name of ['standby.signal', 'recovery.signal', 'postgresql.auto.conf', 'backup_manifest', SPOOL])
    await rm(join(dataDirectory, name), { recursive: true, force: true });
  for (const name of ['recovery.signal', 'postgresql.auto.conf']) await writeFile(join(dataDirectory, name), '');
}

function beyondTheArchive(log: string, { gap }: Path): Error {
  const last = /last completed transaction was at log time (\S+) (\S+)\+00/.exec(log);
  const when = last ? `its last commit is at ${last[1]}T${last[2]}Z` : 'it has no commit after the backup';
  return new Error(
    gap === undefined
      ? `targetTime is outside the window: ${NO_LATER_COMMIT}, and ${when}. The last minute's WAL may be yet to come. If nothing was committed after that time, remove targetTime`
      : `targetTime is beyond a gap in the archive: the WAL segment ${gap} is missing, and before that ${when}`,
  );
}

async function replay(restoration: Restoration, path: Path): Promise<void> {
  const { context, goal, signal, onStep } = restoration;
  const own = { ...context, runDirectory: join(context.runDirectory, 'recovery') };
  await configure(own, targetOf(restoration, path), signal);
  const supply = new WalSupply(restoration, path);
  const { failure } = await supply.open();
  let onExit: (exit: Error) => void = () => {};
  const exited = new Promise<never>((_, reject) => (onExit = reject));
  const server = new Server(own, (exit) =>
    onExit(server.log.includes('before configured recovery target') ? beyondTheArchive(server.log, path) : exit),
  );
  try {
    onStep('replaying WAL');
    await server.start();
    const opened = server.untilItAcceptsConnections(signal);
    await Promise.race([
      opened.catch((error: unknown) => (signal.aborted ? Promise.reject(error) : exited)),
      exited,
      failure,
    ]);
    if (goal === 'latest' && supply.firstUnread !== undefined)
      throw new Error(
        `PostgreSQL stopped replaying before the WAL segment ${supply.firstUnread}: the one before is damaged`,
      );
    await server.stop(SHUTDOWN_MS);
  } finally {
    await server.kill();
  }
  if (!(await readControlState(context.dataDirectory)).isShutDown) throw new Error('PostgreSQL did not stop cleanly');
  await rm(join(context.dataDirectory, SPOOL), { recursive: true });
}

export async function recover(restoration: Restoration): Promise<void> {
  const { context, copy, backup, catalogue, logFolder, goal, signal } = restoration;
  const path =
    goal === 'backup'
      ? { runs: [] }
      : pathFrom(await runsOf(logFolder.files(), catalogue), BigInt(backup.log?.end ?? 0));
  if (goal === 'latest' && path.gap !== undefined)
    throw new Error(
      `the archive has a gap: the WAL segment ${path.gap} is missing from ${logFolder.url}. Set a targetTime before it, or write backup: ${backup.name}`,
    );
  await feed({ command: ['tar', '-x', '-b', '2048', '-f', '-', '-C', context.dataDirectory] }, copy, signal);
  await replay(restoration, path);
}
