import { printable } from './text.ts';

export function print(...lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

/** For the person, not for the pipe. */
export function warn(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}
