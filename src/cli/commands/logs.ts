import { messageOf } from '../../base/logger.ts';
import { openApi } from '../api.ts';
import { CliError } from '../errors.ts';
import type { MemberFlags } from '../flags.ts';
import { print, warn } from '../output/streams.ts';
import { paint, printable } from '../output/text.ts';
import type { Colour } from '../output/text.ts';
import { readToEnd } from '../pod-logs.ts';
import { allSetsOf, chooseMember, isMemberNumber, loadTarget, membersOf, parseTarget, setsOf } from '../target.ts';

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
  const found = await loadTarget(api, parseTarget(text));
  const isNamed = flags.all ?? flags.component ?? (flags.member !== undefined && !isMemberNumber(flags.member));
  const target = isNamed ? { ...found, sets: allSetsOf(found) } : found;
  const poolLeader = isNamed ? undefined : found.mirror?.status?.pools?.find(({ leader }) => leader)?.leader;
  const chosen = flags.all ? undefined : (chooseMember(target, flags).member ?? poolLeader);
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
  const read = (name: string, onLine: (line: string) => void): Promise<void> => {
    const request = { namespace: api.namespace, name, log };
    return follow ? api.readPod(request, onLine).result : readToEnd(api, request, onLine);
  };
  if (chosen) return read(chosen, (line) => print(shown(line)));

  // One member that is down must neither hide nor delay the others.
  const readOneOfMany = async (name: string, index: number): Promise<void> => {
    const prefix = paint(COLOURS[index % COLOURS.length], `[${name}] `);
    const show = (line: string): void => print(prefix + shown(line));
    // A log that ends is printed in one piece.
    const held: string[] = [];
    try {
      await read(name, follow ? show : (line) => held.push(line)).finally(() => held.forEach(show));
    } catch (error) {
      warn(`error: ${name}: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  };
  await Promise.all(members.map(readOneOfMany));
}
