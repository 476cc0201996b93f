import { listOf } from '../../base/wording.ts';
import { quoted } from '../manifests/finding.ts';
import type { Colour } from '../output/text.ts';
import { hanging, paint, printable, spaced } from '../output/text.ts';
import type { Change } from './changes.ts';
import type { Forecast } from './forecast.ts';
import type { Step } from './journal.ts';
import type { Plan } from './plans.ts';

type Course = Omit<Forecast, 'failures'>;

const SENTENCES: Record<Step['action'], (members: string, step: Step) => string> = {
  add: (members) => `Add ${members}`,
  start: (members) => `Start ${members}`,
  restart: (members, step) => `Restart ${members}${step.members.length > 1 ? ' together' : ''}: ${step.detail}`,
  rebuild: (members) => `Stop ${members}, to copy its data anew`,
  stop: (members) => `Stop ${members}`,
  remove: (members, { detail }) => `Remove ${members}${detail === undefined ? '' : `, ${detail}`}`,
  handOver: (members, { to }) => `Hand the lead from ${members} to ${to}`,
  failOver: (members, { detail }) => `Replace ${members} as leader: ${detail}`,
  reload: (members, { detail }) => `Reload ${detail} in place on ${members}`,
  resize: (members, { detail }) => `Resize ${members} in place: ${detail}`,
  relabel: (members, { detail }) => `Change the metadata of ${members} in place: ${detail}`,
  growVolume: (members, { detail }) => `Grow the volume ${detail} in place on ${members}`,
  deleteClaims: (members) => `Delete the claims of ${members}, with their data`,
  changePassword: (members) => `Change the password in place on ${members}`,
  changeDurability: (_, { memberSet, detail }) => `Change the durability of ${memberSet} ${detail}`,
  changeService: (_, { detail = '' }) =>
    detail.replace(/^(.)(\S+)/, (_all, first: string, rest: string) => `${first.toUpperCase()}${rest} the Service`),
};

const COLOURS: Partial<Record<Step['action'], Colour>> = {
  add: 'green',
  restart: 'yellow',
  rebuild: 'yellow',
  stop: 'yellow',
  handOver: 'cyan',
  failOver: 'red',
  remove: 'red',
  deleteClaims: 'red',
};

function changeLines({ field, from, to }: Change): string[] {
  if (from === undefined) return hanging('  + ', `${field}: ${quoted(to)}`);
  return to === undefined
    ? hanging('  - ', `${field}: ${quoted(from)}`)
    : hanging('  ~ ', `${field}: ${quoted(from)} -> ${quoted(to)}`);
}

function objectLines(plan: Plan, { kind, name, action, changes }: Plan['objects'][number]): string[] {
  const isSubject = kind === plan.kind;
  const heading = isSubject
    ? []
    : hanging(
        '  ',
        `${kind} ${name}${action === 'none' ? ' is unchanged' : action === 'create' ? ' is created' : ':'}`,
      );
  return [...heading, ...changes.flatMap(changeLines)];
}

function summaryOf({ steps, memberSets }: Course): string {
  const restarts = steps.flatMap(({ action, members }) => (action === 'restart' ? members : [])).length;
  const leaders = memberSets.flatMap(({ leaderBefore: before, leaderAfter: after }) =>
    after === undefined ? [] : [after === before ? `${after} stays leader.` : `${after} will lead.`],
  );
  if (steps.length === 0) return 'No member is touched.';
  return [restarts === 1 ? '1 restart.' : `${restarts || 'No'} restarts.`, ...leaders].join(' ');
}

function headingOf({ kind, name, outcome, objects }: Plan): string {
  const action = objects.find((object) => object.kind === kind)?.action;
  const remark =
    outcome === 'Refused' ? 'refused' : action && { create: 'new', update: 'changed', none: 'unchanged' }[action];
  return paint('bold', printable(`${kind} ${name}`)) + (remark ? ` (${remark})` : '');
}

export function forecastLines(course: Course, hasSummary = true): string[] {
  const { steps, holds, warnings, notes } = course;
  const width = String(steps.length).length;
  const stepLines = steps.flatMap((step, index) => {
    const sentence = SENTENCES[step.action](listOf(step.members), step);
    return hanging(`  ${String(index + 1).padStart(width)}. `, sentence, COLOURS[step.action]);
  });
  const closing = [
    ...holds.flatMap((hold) => hanging('  Then it waits: ', hold, 'yellow')),
    ...(hasSummary ? hanging('  ', summaryOf(course)) : []),
    ...warnings.flatMap((warning) => hanging('  Warning: ', warning, 'yellow')),
    ...notes.flatMap((note) => hanging('  Note: ', note)),
  ];
  return spaced([stepLines, closing]);
}

export function planLines(plan: Plan): string[] {
  const changes = plan.objects.flatMap((object) => objectLines(plan, object));
  const course = forecastLines(plan, plan.outcome !== 'Refused' && plan.kind !== 'Engine');
  return [headingOf(plan), ...spaced([changes, course])];
}
