import { messageOf } from '../../base/logger.ts';
import { openApi } from '../api.ts';
import { CliError } from '../errors.ts';
import type { MemberFlags } from '../flags.ts';
import { print, warn } from '../output/streams.ts';
import { paint, printable } from '../output/text.ts';
import type { Colour } from '../output/text.ts';
import { chooseMember, loadTarget, membersOf, parseTarget, setsOf } from '../target.ts';

interface LogFlags extends MemberFlags {
  all?: boolean;
  follow?: boolean;
  tail?: number;
  since?: number;
  previous?: boolean;
  timestamps?: boolean;
  container?: string;
}

const COLOURS: Colour[] = ['cyan', 'green', 'yellow'];

/** An engine logs what its clients send. A pipe gets it as it is, and a terminal gets no escape sequence. */
const shown = (line: string): string => (process.stdout.isTTY ? line.split('\t').map(printable).join('\t') : line);

export async function logs(text: string, flags: LogFlags): Promise<void> {
  const api = await openApi(flags);
  const target = await loadTarget(api, parseTarget(text));
  const chosen = flags.all ? undefined : chooseMember(target, flags).member;
  const members = chosen ? [chosen] : setsOf(target, flags.component).flatMap(membersOf);
  if (members.length === 0) throw new CliError(`${target.name} runs no member`);
  if (!chosen && !flags.all) warn(`${target.name} has no leader, so these are the logs of every member.`);

  const { container = 'engine', follow, previous, timestamps, since, tail } = flags;
  const log = {
    container,
    follow,
    previous,
    timestamps,
    sinceSeconds: since,
    tailLines: tail === -1 ? undefined : tail,
  };
  const read = (name: string, prefix: string): Promise<void> =>
    api.readPod({ namespace: api.namespace, name, log }, (line) => print(prefix + shown(line))).result;
  if (chosen) return read(chosen, '');

  // One member that is down must not hide the others.
  const readOneOfMany = (name: string, index: number): Promise<void> =>
    read(name, paint(COLOURS[index % COLOURS.length], `[${name}] `)).catch((error: unknown) => {
      warn(`error: ${name}: ${messageOf(error)}`);
      process.exitCode = 1;
    });
  if (follow) await Promise.all(members.map(readOneOfMany));
  else for (const [index, name] of members.entries()) await readOneOfMany(name, index);
}
