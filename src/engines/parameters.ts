/** The words that the built-in Engines' catalogues are written in. */
import type { Parameter } from '../api/engine.ts';

const INT_MAX = 2 ** 31 - 1;

export const integer = (minimum: number, maximum = INT_MAX): Parameter => ({ type: 'integer', minimum, maximum });
export const oneOf = (...values: string[]): Parameter => ({ type: 'string', values });
export const flag: Parameter = { type: 'boolean' };

export const atStartup = (parameter: Parameter): Parameter => ({ ...parameter, restart: true });
export const allAtStartup = (parameters: Record<string, Parameter>): Record<string, Parameter> =>
  Object.fromEntries(Object.entries(parameters).map(([name, parameter]) => [name, atStartup(parameter)]));
