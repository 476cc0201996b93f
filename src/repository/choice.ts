/** Which backup a recovery starts from. Where that is in doubt it fails, and says what to write. */
import { instantOf } from '../api/repository.ts';
import { majorOf } from '../api/version-numbers.ts';
import { listOf } from '../base/wording.ts';
import type { Owner, RecoveryRequest } from '../protocol/backups.ts';
import type { Catalogue, Dataset } from './catalogue.ts';
import { goodBackups, readCatalogue, readDatasets, wholeBackups } from './catalogue.ts';
import type { Folder } from './folder.ts';
import type { Manifest } from './layout.ts';

const MAX_NAMED = 8;

export type Wish = Omit<RecoveryRequest, 'place'>;

export interface Choice {
  dataset: Dataset;
  catalogue: Catalogue;
  backup: Manifest;
}

const nameOf = ({ namespace, set }: Owner): string => `${namespace}/${set}`;
const described = (datasets: Dataset[]): string =>
  listOf(datasets.slice(-MAX_NAMED).map(({ id, owner }) => `${id} (${nameOf(owner)})`));
const haveOneOwner = (datasets: Dataset[]): boolean => new Set(datasets.map(({ owner }) => nameOf(owner))).size <= 1;
const holdsAny = ({ stored }: Catalogue): boolean => stored.some(({ manifest, damage }) => manifest ?? damage);
const isNamed = (id: string, name: string): boolean => id === name || id.slice(id.indexOf('-') + 1) === name;

/** The generations of one set, oldest first. With a named backup they may be of several, and the name has to decide. */
function candidatesAmong(all: Dataset[], wish: Wish, url: string): Dataset[] {
  if (wish.dataset !== undefined && all.length > 0)
    throw new Error(`${url} has no dataset ${wish.dataset}. It has ${described(all)}`);
  const own = all.filter(({ owner }) => nameOf(owner) === nameOf(wish.owner));
  if (own.length > 0 || all.length === 0) return own;
  const mayWantNone = wish.isOwnPlace && wish.ifMissing === 'Initialize';
  if (!mayWantNone && (haveOneOwner(all) || wish.backup !== undefined)) return all;
  throw new Error(
    `${url} holds ${described(all)}: name one in dataset${mayWantNone ? ', or give this Cluster a prefix of its own' : ''}`,
  );
}

function backupFor(catalogue: Catalogue, { backup: name, targetTime }: Wish): Manifest {
  const target = targetTime === undefined ? Infinity : (instantOf(targetTime) ?? NaN);
  const good = goodBackups(catalogue);
  if (name !== undefined) {
    const { manifest, damage } =
      catalogue.stored.findLast((one) => isNamed(one.id, name) && (one.manifest ?? one.damage)) ?? {};
    if (damage !== undefined) throw new Error(damage);
    if (!manifest) {
      const names = wholeBackups(catalogue).map((one) => one.name);
      throw new Error(`there is no backup ${name}. The latest are ${listOf(names.slice(-MAX_NAMED))}`);
    }
    if (targetTime === undefined) return manifest;
    if (!good.includes(manifest))
      throw new Error(`the backup ${name} holds writes that a failover gave up: name another`);
    if (Date.parse(manifest.completedAt) <= target) return manifest;
    throw new Error(`targetTime is before the backup ${name} ended, at ${manifest.completedAt}: name an earlier one`);
  }
  const chosen = good.findLast(({ completedAt }) => Date.parse(completedAt) <= target);
  // With a log, an older backup leads to the same state. Without one it is older data.
  const passedOver = catalogue.stored.findLast(({ id, damage }) => damage && id > (chosen?.id ?? '') && !chosen?.log);
  if (passedOver && (chosen || good.length === 0))
    throw new Error(`${passedOver.damage}${chosen ? `. To recover an older backup, name it: ${chosen.name}` : ''}`);
  if (chosen) return chosen;
  if (!good[0]) throw new Error('every backup holds writes that a failover gave up: name one in backup');
  throw new Error(
    `targetTime is outside the window: the earliest time that can be recovered is ${good[0].completedAt}`,
  );
}

function checkFits({ dataset, backup }: Choice, { owner, targetTime }: Wish): void {
  const { driver, engine } = dataset.owner;
  if (driver !== owner.driver || (driver === 'command' && engine !== owner.engine))
    throw new Error(`the dataset ${dataset.id} is of the engine ${engine}, and this is ${owner.engine}`);
  const [theirs, ours] = [backup, owner].map(({ version }) => version && majorOf(version));
  if (theirs !== undefined && ours !== undefined && theirs !== ours)
    throw new Error(`the backup ${backup.name} is of version ${backup.version}: set spec.version to "${theirs}"`);
  if (targetTime !== undefined && !backup.log)
    throw new Error('this engine archives no log, and so has no targetTime: name a backup instead');
}

/** Undefined if there is no backup, and the request is then to start empty. */
export async function choose(root: Folder, wish: Wish): Promise<Choice | undefined> {
  const named = wish.dataset === undefined ? [] : await readDatasets(root, [wish.dataset]);
  const candidates = named.length > 0 ? named : candidatesAmong(await readDatasets(root), wish, root.url).toReversed();
  const withHistory = wish.backup === undefined || wish.targetTime !== undefined;
  const held: Omit<Choice, 'backup'>[] = [];
  for (const dataset of candidates) {
    const catalogue = await readCatalogue(root.within(dataset.id), { withHistory });
    if (holdsAny(catalogue)) held.push({ dataset, catalogue });
  }
  const { backup: name } = wish;
  const holders = held.filter(({ catalogue }) => name && catalogue.stored.some(({ id }) => isNamed(id, name)));
  const contenders = (holders.length > 0 ? holders : held).map(({ dataset }) => dataset).toReversed();
  if (!haveOneOwner(contenders)) throw new Error(`${root.url} holds ${described(contenders)}: name one in dataset`);
  const source = holders[0] ?? held[0];
  if (!source) {
    if (wish.ifMissing === 'Initialize') return undefined;
    throw new Error(`${root.url} holds no backup: correct the bucket or the prefix`);
  }
  if (name === undefined && source.dataset !== candidates[0])
    throw new Error(
      `the latest dataset, ${candidates[0]?.id}, has no backup. To go back to the one before, write dataset: "${source.dataset.id}"`,
    );
  const choice = { ...source, backup: backupFor(source.catalogue, wish) };
  checkFits(choice, wish);
  return choice;
}
