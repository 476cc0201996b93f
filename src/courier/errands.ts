import { mkdir, rm } from 'node:fs/promises';
import { messageOf } from '../base/logger.ts';
import type { Errands, ErrandKind } from '../protocol/courier.ts';
import type { Catalogue } from '../repository/catalogue.ts';
import { goodBackups, readCatalogue, wholeBackups } from '../repository/catalogue.ts';
import { choose } from '../repository/choice.ts';
import { Folder } from '../repository/folder.ts';
import { isAheadOf } from '../repository/history.ts';
import { NAME, writeDocument } from '../repository/layout.ts';
import { claim, forked, noteEpoch } from '../repository/ownership.ts';
import { expiredBy } from '../repository/retention.ts';
import { checked, unpacked } from './download.ts';
import { spent } from './garbage.ts';
import type { BackupMethod, Task } from './method.ts';
import { upload } from './upload.ts';
import { compressing, SUFFIX } from './zstandard.ts';

type Errand<Kind extends ErrandKind> = (
  terms: Errands[Kind]['terms'],
  outfit: Task & { method: BackupMethod; report: (progress: Errands[Kind]['progress']) => void },
) => Promise<Errands[Kind]['result']>;

const backUp: Errand<'backUp'> = async ({ place, owner, uids, dataset: id, job, lineage, assignment }, outfit) => {
  const { method, context, signal, report } = outfit;
  const dataset = Folder.at(place).within(id);
  const backups = dataset.within(NAME.backups);
  await claim(dataset, owner, uids);
  await Promise.all([
    method.log && noteEpoch(dataset, lineage),
    backups.abandonUploads().catch((error: unknown) => {
      context.log.warn({ error: messageOf(error) }, 'cannot clear unfinished uploads away');
    }),
  ]);
  const sizes = { readBytes: 0, storedBytes: 0 };
  let end: bigint | undefined;
  const dump = async function* (): AsyncGenerator<Buffer> {
    end = yield* method.dump({ context, assignment, signal });
  };
  const counted = async function* (chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      sizes.readBytes += chunk.length;
      report(sizes);
      yield chunk;
      spent(chunk.length);
    }
    if (sizes.readBytes === 0) throw new Error('the copy is empty');
  };
  const packed = compressing(counted(dump()));
  const folder = backups.within(job.id);
  const files = await upload(folder, method.file + SUFFIX, packed, (bytes) => (sizes.storedBytes += bytes));
  signal.throwIfAborted();
  const completedAt = new Date().toISOString();
  await writeDocument(folder, NAME.manifest, {
    id: job.id,
    name: job.name,
    version: owner.version,
    member: context.member,
    startedAt: job.startedAt,
    completedAt,
    files,
    rawBytes: sizes.readBytes,
    log: end === undefined ? undefined : { end: String(end), lineage },
  });
  return { ...sizes, completedAt };
};

const archive: Errand<'archive'> = async (
  { place, owner, uids, dataset: id, ...terms },
  { method, report, ...task },
) => {
  const dataset = Folder.at(place).within(id);
  let prepared: Promise<void> | undefined;
  await method.log?.ship({
    ...task,
    ...terms,
    logFolder: dataset.within(NAME.log),
    prepare: () => (prepared ??= claim(dataset, owner, uids).then(() => noteEpoch(dataset, terms.lineage))),
    onShipped: (shipped) => report({ shipped }),
  });
  return {};
};

/** A manifest goes first, so that half a backup never passes for one. */
async function expire(dataset: Folder, catalogue: Catalogue, seconds: number, { log }: BackupMethod): Promise<void> {
  const { backups, logBefore } = expiredBy(catalogue, Date.now() - seconds * 1000);
  for (const expired of backups) {
    const folder = dataset.within(NAME.backups).within(expired.id);
    await folder.remove([NAME.manifest]);
    catalogue.stored.splice(catalogue.stored.indexOf(expired), 1);
    await folder.remove(expired.names);
  }
  if (logBefore !== undefined) await log?.discardBefore(dataset.within(NAME.log), logBefore);
}

const survey: Errand<'survey'> = async ({ place, owner, uids, dataset: id, lineage, retentionSeconds }, { method }) => {
  const dataset = Folder.at(place).within(id);
  await claim(dataset, owner, uids);
  const catalogue = await readCatalogue(dataset);
  if (method.log && isAheadOf(catalogue.history, lineage)) throw forked(dataset);
  const retentionProblem =
    retentionSeconds === undefined
      ? undefined
      : await expire(dataset, catalogue, retentionSeconds, method).then(() => undefined, messageOf);
  const gapAfter = await method.log?.findGaps(dataset.within(NAME.log), catalogue);
  const good = goodBackups(catalogue).map((one) => ({ ...one, gap: one.log && gapAfter?.(BigInt(one.log.end)) }));
  const last = good.at(-1);
  return {
    count: wholeBackups(catalogue).length,
    oldestId: wholeBackups(catalogue)[0]?.id,
    lastGood: last && { name: last.name, startTime: last.startedAt, completionTime: last.completedAt },
    earliestTime: (good.find(({ gap }) => gap === undefined) ?? last)?.completedAt,
    gap: last?.gap,
    retentionProblem,
  };
};

const recover: Errand<'recover'> = async ({ request, assignment }, { method, context, signal, report }) => {
  await method.halt?.(context);
  await rm(context.dataDirectory, { recursive: true, force: true });
  if (!request) return {};
  const root = Folder.at(request.place);
  const choice = await choose(root, request);
  if (!choice) return {};
  const { backup, catalogue } = choice;
  const dataset = root.within(choice.dataset.id);
  const folder = dataset.within(NAME.backups).within(backup.id);
  const copy = async function* (): AsyncGenerator<Buffer> {
    let bytes = 0;
    for await (const chunk of unpacked(
      checked(folder, backup.files),
      folder.url + backup.files[0]?.name,
      backup.rawBytes,
    )) {
      bytes += chunk.length;
      report({ step: `reading the backup ${backup.name}: ${Math.floor((100 * bytes) / backup.rawBytes)}%` });
      yield chunk;
    }
  };
  const { targetTime: time } = request;
  await mkdir(context.dataDirectory, { recursive: true, mode: 0o700 });
  await method.restore({
    context,
    assignment,
    signal,
    copy: copy(),
    backup,
    catalogue,
    logFolder: dataset.within(NAME.log),
    goal: time === undefined ? (request.backup === undefined ? 'latest' : 'backup') : { time },
    onStep: (step) => report({ step }),
  });
  return { dataset: choice.dataset.id, backup: backup.id };
};

export const ERRANDS: { [Kind in ErrandKind]: Errand<Kind> } = { backUp, archive, survey, recover };
