import { sentenceOf } from '../invocation.ts';
import type { MemberProgress } from '../../api/operation.ts';
import { paint, printable, wrap } from '../output/text.ts';
import { age } from '../output/units.ts';
import type { Progress } from './progress.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const MARKS = { succeeded: ['green', '✓'], failed: ['red', '✗'], cancelled: ['yellow', '−'] } as const;
const PLAIN_WORDS = { Pending: 'Waiting', Running: 'In progress', Succeeded: 'Done', Failed: 'Failed' };
/** With less room than this beside the names, a message goes below its member. */
const MIN_MESSAGE_WIDTH = 24;

const messageOf = ({ phase, message }: MemberProgress): string => printable(message || PLAIN_WORDS[phase]);

/** For a terminal. Messages wrap, since they say what is being waited for. Nothing spins in a frame that is left behind. */
export function frameOf(progress: Progress, width: number, now: Date, isLast: boolean): string[] {
  const { title, phase, outcome, count, hint, members, since, until } = progress;
  const busy = isLast ? '›' : paint('cyan', SPINNER[Math.floor(now.getTime() / 100) % SPINNER.length] ?? '');
  const mark = (of: keyof typeof MARKS): string => paint(MARKS[of][0], MARKS[of][1]);
  const idle = paint('dim', '·');
  // A member that is back on the old spec counts as done, and a tick would say that the change was made.
  const isGivenUp = phase === 'Cancelling' || (outcome !== undefined && outcome !== 'succeeded');
  const marks = {
    Pending: idle,
    Running: outcome ? mark(outcome) : busy,
    Succeeded: isGivenUp ? idle : mark('succeeded'),
    Failed: mark('failed'),
  };
  const facts = [phase, count, age(since, until ? new Date(until) : now)].filter(Boolean).join('  ');
  const names = Math.max(0, ...members.map(({ name }) => name.length));
  const isStacked = width - names - 6 < MIN_MESSAGE_WIDTH;
  const indent = isStacked ? 6 : names + 6;
  const memberLines = members.flatMap((member) => {
    const lines = wrap(messageOf(member), width - indent).map((line) =>
      paint(member.phase === 'Running' ? undefined : 'dim', line),
    );
    const head = `  ${marks[member.phase]} ${printable(member.name).padEnd(isStacked ? 0 : names + 2)}${isStacked ? '' : lines.shift()}`;
    return [head, ...lines.map((line) => ' '.repeat(indent) + line)];
  });
  const message = headlineOf(progress);
  return [
    `${outcome ? mark(outcome) : busy} ${paint('bold', printable(title))}  ${printable(facts)}`,
    ...memberLines,
    ...(message ? wrap(message, width - 2).map((line) => `  ${line}`) : []),
    ...(hint ? wrap(printable(sentenceOf(hint)), width - 2).map((line) => `  ${paint('yellow', line)}`) : []),
  ];
}

/** Its message, unless a member's line or the closing error says the same. */
function headlineOf({ message = '', members, outcome }: Progress): string {
  const isRepeated = members.some((member) => member.message === message) || outcome === 'failed';
  return isRepeated ? '' : printable(message);
}

/** For a log: one line for each thing that has changed. */
export function changesBetween(before: Progress | undefined, after: Progress): string[] {
  const summaryOf = (progress: Progress): string => {
    const message = headlineOf(progress);
    return printable(
      `${progress.title}: ${progress.phase}${progress.count ? ` ${progress.count}` : ''}${message && `: ${message}`}`,
    );
  };
  const lineOf = (member: MemberProgress): string => `${printable(member.name)}: ${messageOf(member)}`;
  const linesOf = (progress: Progress): string[] => [
    ...progress.members.filter(({ phase }) => phase !== 'Pending').map(lineOf),
    summaryOf(progress),
    ...(progress.hint ? [printable(sentenceOf(progress.hint))] : []),
  ];
  const known = new Set(before ? linesOf(before) : []);
  return linesOf(after).filter((line) => !known.has(line));
}
