/** The views of the whole fleet. */
import { isOpen } from '../api/backup.ts';
import { hasEnded } from '../api/operation.ts';
import type { Fleet } from './fleet.ts';
import { backupRow, fleetRow, mirrorRow, newestFirst, operationRow, placeOf, protectionOf } from './rows.ts';
import type { Views } from './views.ts';
import { pathOf } from './views.ts';

const MAX_ROWS = 200;

export const LISTS: { [Name in Exclude<keyof Views, 'subject'>]: (fleet: Fleet) => Views[Name] } = {
  fleet: (fleet) =>
    Object.fromEntries(fleet.subjects.map((one) => [pathOf(placeOf(one)), fleetRow(one, fleet.verdictOn(one))])),

  operations(fleet) {
    const all = newestFirst(fleet.operations.all ?? [], (one) => !hasEnded(one));
    return { rows: all.slice(0, MAX_ROWS).map((one) => operationRow(one, fleet)), total: all.length };
  },

  backups(fleet) {
    const [all, subjects] = [newestFirst(fleet.backups.all ?? [], isOpen), fleet.subjects];
    return {
      protections: subjects.flatMap((one) => protectionOf(one, fleet) ?? []),
      unprotected: subjects.filter(({ cluster }) => cluster && !cluster.spec.backup).length,
      rows: all.slice(0, MAX_ROWS).map(backupRow),
      total: all.length,
    };
  },

  mirrors: (fleet) =>
    Object.fromEntries(
      fleet.subjects.flatMap((one) =>
        one.mirror ? [[pathOf(placeOf(one)), mirrorRow(one, fleet.verdictOn(one))]] : [],
      ),
    ),
};
