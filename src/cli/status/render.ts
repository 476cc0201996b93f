import { describeBackups } from '../backups/summary.ts';
import { paintPhase } from '../output/phases.ts';
import { table } from '../output/table.ts';
import { hanging, paint, printable, spaced, wrap } from '../output/text.ts';
import type { Colour } from '../output/text.ts';
import { age, amount } from '../output/units.ts';
import type { Layout } from './layout.ts';
import { cell } from './layout.ts';
import { mirroringSections } from './mirroring.ts';
import type { ComponentReport, MemberReport, Report } from './report.ts';

const indented = (text: string, width: number, colour?: Colour): string[] => hanging('  ', text, colour, width);

function readinessCell({ ready, drain }: MemberReport): string {
  if (drain) return cell('draining', 'yellow');
  return ready ? cell('yes', 'green') : cell('no', 'red');
}

function drainNote({ name, drain, sessions }: MemberReport, now: Date): string[] {
  if (!drain) return [];
  const total = Math.max(drain.sessions ?? 0, sessions ?? 0);
  const left = sessions === undefined ? 'sessions unknown' : `${sessions} of ${total} sessions left`;
  return [`${name}: draining for ${age(drain.since, now)}, ${left}`];
}

function componentLines(component: ComponentReport, { width, isWide, now }: Layout, hasClients: boolean): string[] {
  const { name, leader, epoch, durability, unit, isStateless, members } = component;
  const counted = (fits: (member: MemberReport) => unknown): number => members.filter(fits).length;
  const hasSessions = isStateless || members.some(({ sessions, drain }) => sessions !== undefined || drain);
  const facts = [
    `${counted(({ ready, drain }) => ready && !drain)}/${members.length} ready`,
    isStateless && `${counted(({ available }) => available)} available`,
    isStateless && `${counted(({ upToDate }) => upToDate)} updated`,
    durability && `${durability} durability`,
    epoch !== undefined && `epoch ${epoch}`,
  ];
  const heading = `${paint('bold', printable(name))}: ${facts.filter(Boolean).join(', ')}`;
  if (members.length === 0) return [`${paint('bold', printable(name))}: no members`];
  const lagOf = ({ name: member, lag }: MemberReport): string | undefined =>
    lag !== undefined && unit ? amount(BigInt(lag), unit) : member === leader || !leader ? undefined : 'unknown';
  const rows = members.map((member) => [
    cell(member.name, member.name === leader ? 'bold' : undefined),
    cell(member.leads?.length ? 'leader' : member.role, member.name === leader ? 'cyan' : undefined),
    readinessCell(member),
    cell(member.revision && (member.upToDate ? 'yes' : 'no'), member.upToDate ? undefined : 'yellow'),
    ...(hasClients ? [cell(hasSessions ? String(member.sessions ?? 'unknown') : lagOf(member))] : []),
    cell(age(member.createdAt, now)),
    cell(member.node),
    ...(isWide ? [cell(member.address), cell(member.revision), cell(member.position)] : []),
  ]);
  const header = [
    'MEMBER',
    'ROLE',
    'READY',
    'CURRENT',
    ...(hasClients ? [hasSessions ? 'SESSIONS' : 'LAG'] : []),
    'AGE',
    'NODE',
    ...(isWide ? ['IP', 'REVISION', 'POSITION'] : []),
  ];
  const notes = members
    .flatMap((member) => [...drainNote(member, now), ...(member.note ? [`${member.name}: ${member.note}`] : [])])
    .flatMap((note) => indented(note, width, 'yellow'));
  return [heading, ...table([header, ...rows]).map((line) => `  ${line}`), ...notes];
}

export function renderReport(report: Report, layout: Layout): string[] {
  const { kind, name, phase, paused, engine, version, waitingFor, components, operations, hints, notes } = report;
  const { width } = layout;
  const titled = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [paint('bold', title), ...lines] : [];
  const runs = engine ? ` (${printable([engine, version].filter(Boolean).join(' '))})` : '';
  const operationLines = operations.flatMap((one) => [
    `  ${[printable(one.name), one.verb, paintPhase(one.reason === 'Blocked' ? one.reason : one.phase), printable(one.progress ?? '')].join('  ').trimEnd()}`,
    ...(one.message ? indented(one.message, width - 2, 'dim').map((line) => `  ${line}`) : []),
  ]);
  const sections = [
    [
      `${kind} ${paint('bold', name)}${runs} is ${paintPhase(phase)}${paused ? `, and ${paint('yellow', 'paused')} by spec.paused` : ''}`,
    ],
    ...components.map((component) => componentLines(component, layout, !report.mirroring)),
    ...(report.mirroring ? mirroringSections(report.mirroring, layout) : []),
    titled(
      'Backups',
      (report.backup ? describeBackups(report.backup) : []).flatMap((line) => indented(line, width)),
    ),
    titled(
      'Waiting',
      waitingFor.flatMap(({ reason, message }) => indented(`${reason}: ${message}`, width)),
    ),
    titled('Operations', operationLines),
    titled(
      'What you can do',
      hints.flatMap((hint) => indented(hint, width)),
    ),
    notes.flatMap((note) => wrap(printable(`Note: ${note}`), width).map((line) => paint('dim', line))),
  ];
  return spaced(sections);
}
