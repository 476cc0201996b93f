/** The commands that the page offers. It runs none of them. */
import { traitsOf } from '../api/drivers.ts';
import type { MemberSet } from '../api/member-set.ts';
import { wordFor } from '../cli/target.ts';
import type { Subject } from '../control/subjects.ts';
import { componentOf } from '../control/subjects.ts';
import type { Fleet } from './fleet.ts';
import { placeOf } from './rows.ts';
import type { Action } from './views.ts';

type Offer = [title: string, isOffered: unknown, verb: string, ...flags: string[]];

function actionsFor(subject: Subject, fleet: Fleet, offers: Offer[]): Action[] {
  const place = placeOf(subject);
  return offers
    .filter(([, isOffered]) => isOffered)
    .map(([title, , verb, ...flags]) => ({
      title,
      command: fleet.command(place.namespace, verb, wordFor(place), ...flags),
    }));
}

const handsOver = ({ spec, status }: MemberSet): boolean =>
  traitsOf(spec).actions.includes('switchover') && status?.leader !== undefined && (status.replicas ?? 0) > 1;

export function subjectActions(subject: Subject, fleet: Fleet): Action[] {
  const { sets, mirror, phase } = subject;
  const runs = sets.length > 0 && phase !== 'Stopped';
  const pool = ['--pool', mirror?.status?.pools?.[0]?.name ?? 'POOL'];
  return actionsFor(subject, fleet, [
    ['Follow it in a terminal', true, 'status', '--watch'],
    ["Read every member's log", runs, 'logs', '--all', '--tail', '50'],
    ['Restart the members in turn', runs, 'restart'],
    ['Pass the lead', sets.some(handsOver), 'switchover'],
    ['Start it', phase === 'Stopped', 'start'],
    ['Take a backup', runs && sets.some(({ spec }) => spec.backup), 'backup'],
    ['Make images read-only here', mirror, 'demote', ...pool],
    ['Make images primary here', mirror, 'promote', ...pool],
    ["Discard this site's copy of an image", mirror, 'resync', ...pool, '--images', 'IMAGE'],
    ['Gather a bug report', true, 'report'],
  ]);
}

export function logsOfTheFallen(subject: Subject, fleet: Fleet): Action[] {
  const fallen = subject.sets.flatMap(({ status }) => status?.members ?? []).filter(({ ready }) => !ready);
  const which = fallen.length === 1 ? ['--member', fallen[0]?.name ?? ''] : ['--all'];
  return actionsFor(subject, fleet, [['The log may say why', fallen.length > 0, 'logs', ...which, '--tail', '50']]);
}

/** By the member's name. */
export function memberActions(subject: Subject, set: MemberSet, fleet: Fleet): Record<string, Action[]> {
  const { members = [], leader } = set.status ?? {};
  const component = subject.sets.length > 1 ? ['--component', componentOf(set)] : [];
  const hasCopies = !traitsOf(set.spec).isStateless && members.length > 1;
  const offers = (name: string, ready: boolean): Offer[] => [
    ['Read its log', true, 'logs', '--member', name],
    ['Restart it', !subject.mirror, 'restart', '--member', name],
    ['Make it the leader', handsOver(set) && ready && name !== leader, 'switchover', ...component, '--candidate', name],
    ['Discard its data, and copy it anew', hasCopies && name !== leader, 'rebuild', '--member', name],
  ];
  return Object.fromEntries(members.map(({ name, ready }) => [name, actionsFor(subject, fleet, offers(name, ready))]));
}
