import type { EngineComponent, Parameter } from '../api/engine.ts';
import { MAX_PARAMETER_LENGTH } from '../api/member-set.ts';
import { listOf, nearest } from '../base/wording.ts';

const BOOLEANS = ['true', 'false', 'on', 'off'];

/** YAML reads a bare `off` as false, so a list of choices that has `on` and `off` takes booleans too. */
export function textOf(value: unknown, { values }: Parameter): string {
  if (typeof value === 'boolean' && values?.includes('off')) return value ? 'on' : 'off';
  return String(value);
}

function numberFault(text: string, { type, minimum = -Infinity, maximum = Infinity }: Parameter): string | undefined {
  const form = type === 'integer' ? /^-?(0|[1-9][0-9]*)$/ : /^-?[0-9]+(\.[0-9]+)?(e[+-]?[0-9]+)?$/;
  if (form.test(text) && Number(text) >= minimum && Number(text) <= maximum) return undefined;
  const range = Number.isFinite(minimum) && Number.isFinite(maximum) ? ` from ${minimum} to ${maximum}` : '';
  return `${type === 'integer' ? 'a whole number' : 'a number'}${range}`;
}

/** What to write instead, if the value does not fit. */
function valueFault(value: unknown, parameter: Parameter): string | undefined {
  const { type, values, pattern, example } = parameter;
  if (!['string', 'number', 'boolean'].includes(typeof value)) return 'a string, a number or a boolean';
  const text = textOf(value, parameter);
  if (text.length > MAX_PARAMETER_LENGTH || /\p{Cc}/u.test(text))
    return `one line of at most ${MAX_PARAMETER_LENGTH} characters`;
  if (type === 'integer' || type === 'number') return numberFault(text, parameter);
  if (type === 'boolean') return BOOLEANS.includes(text) ? undefined : 'true or false';
  if (values && !values.includes(text))
    return listOf(
      values.map((choice) => `"${choice}"`),
      'or',
    );
  if (pattern === undefined || new RegExp(`^(?:${pattern})$`).test(text)) return undefined;
  return example === undefined ? `a value that matches ${pattern}` : `a value such as "${example}"`;
}

export function parameterFaults(
  path: string,
  given: Record<string, unknown>,
  catalogue: Record<string, Parameter>,
  components: Record<string, EngineComponent>,
): string[] {
  return Object.entries(given).flatMap(([name, value]) => {
    const field = `${path}.${name.slice(0, 80)}`;
    const parameter = Object.hasOwn(catalogue, name) ? catalogue[name] : undefined;
    if (!parameter) {
      const owner = Object.keys(components).find((one) => Object.hasOwn(components[one]?.parameters ?? {}, name));
      if (owner !== undefined) return [`${field}: only the component ${owner} takes it. Set it there.`];
      const guess = nearest(name, Object.keys(catalogue));
      const fix =
        guess === undefined ? 'Remove it. What is unsafe to change is left out on purpose.' : `Did you mean ${guess}?`;
      return [`${field}: the Engine's catalogue has no such parameter. ${fix}`];
    }
    const fault = valueFault(value, parameter);
    return fault === undefined
      ? []
      : [`${field}: ${JSON.stringify(value).slice(0, 80)} is not allowed. Write ${fault}.`];
  });
}
