import type { Argument, Option } from 'commander';

/** One command, as help and completion know it. */
export interface Entry {
  name: string;
  summary: string;
  example?: string;
  arguments?: Argument[];
  options?: Option[];
  subcommands?: Entry[];
  /** It gets the arguments, and then the flags. */
  load(): Promise<(...values: never[]) => Promise<void> | void>;
}
