/** Prints a candidate on each line, with a tab before its description, and then one of kubectl's directives. */
import type { Command, Option } from 'commander';
import { print } from '../output/streams.ts';

const DIRECTIVE = { files: ':0', words: ':4', unfinishedWords: ':6' };

/** What the words before the cursor say. */
export interface Typed {
  command: Command;
  values: Record<string, string>;
  positionals: string[];
  /** The option whose value comes next. */
  awaiting?: Option;
}

const optionsOf = (command: Command): Option[] => [
  ...command.options,
  ...(command.parent ? optionsOf(command.parent) : []),
];
const optionNamed = (command: Command, flag: string): Option | undefined =>
  optionsOf(command).find(({ long, short }) => flag === long || flag === short);

function read(program: Command, words: string[]): Typed {
  const typed: Typed = { command: program, values: {}, positionals: [] };
  for (const word of words) {
    if (typed.awaiting) {
      typed.values[typed.awaiting.attributeName()] = word;
      typed.awaiting = undefined;
    } else if (word.startsWith('-')) {
      const [, flag = '', value] = /^(--[^=]*|-.?)=?(.+)?$/s.exec(word) ?? [];
      const option = optionNamed(typed.command, flag);
      if (option?.required && value === undefined) typed.awaiting = option;
      else if (option && value !== undefined) typed.values[option.attributeName()] = value;
    } else {
      const command = typed.command.commands.find((one) => one.name() === word);
      if (command) typed.command = command;
      else typed.positionals.push(word);
    }
  }
  return typed;
}

/** Unset means a file's name. */
async function valuesFor(placeholder: string, typed: Typed, word: string): Promise<string[] | undefined> {
  if (placeholder === 'file') return undefined;
  const { namesFor } = await import('./names.ts');
  // A completion has nowhere to show an error.
  return namesFor(placeholder, typed, word).catch(() => []);
}

async function candidatesFor(typed: Typed, word: string): Promise<string[] | undefined> {
  const { command, awaiting, positionals } = typed;
  if (awaiting) return awaiting.argChoices ?? valuesFor(/<(.*)>/.exec(awaiting.flags)?.[1] ?? '', typed, word);
  const [, flag, value = ''] = /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
  const assigned = flag === undefined ? undefined : optionNamed(command, flag);
  if (assigned?.required)
    return (await candidatesFor({ ...typed, awaiting: assigned }, value))?.map((one) => `${flag}=${one}`);
  if (word.startsWith('-'))
    return optionsOf(command).flatMap((one) => (one.hidden ? [] : [`${one.long}\t${one.description}`]));
  const commands = command.commands.map((one) => `${one.name()}\t${one.description()}`);
  const argument = command.registeredArguments[positionals.length];
  if (!argument) return command.registeredArguments.length === 0 ? commands : [];
  const values = argument.argChoices ?? (await valuesFor(argument.name(), typed, word));
  return values && [...commands, ...values];
}

/** The last word is the one under the cursor, and may be empty. */
export async function complete(program: Command, words: string[]): Promise<void> {
  const word = words.at(-1) ?? '';
  const candidates = await candidatesFor(read(program, words.slice(0, -1)), word);
  if (!candidates) return print(DIRECTIVE.files);
  const fitting = candidates.filter((one) => one.startsWith(word) && !/\p{Cc}/u.test(one.replace('\t', '')));
  const isUnfinished = fitting.length > 0 && fitting.every((one) => one.endsWith('='));
  print(...fitting, isUnfinished ? DIRECTIVE.unfinishedWords : DIRECTIVE.words);
}
