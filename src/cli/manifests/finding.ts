export type Path = (string | number)[];

/** What is wrong with a field, before it is known where that was written. */
export interface Fault {
  path: Path;
  message: string;
}

export interface Finding {
  /** Only an error fails a command. */
  severity: 'error' | 'warning' | 'note';
  file: string;
  line?: number;
  field?: string;
  message: string;
}

export const isError = ({ severity }: Finding): boolean => severity === 'error';

export function fieldOf(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step.slice(0, 80)}`));
  return steps.join('').slice(1);
}

export const isWithin = (path: Path, outer: Path): boolean => outer.every((step, index) => path[index] === step);

/** Enough of a user's value to recognise it by. */
export function quoted(value: unknown): string {
  const text = JSON.stringify(value);
  return text.length > 80 ? `${text.slice(0, 77)}...` : text;
}
