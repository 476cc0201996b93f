/** Evaluates the CRDs' own CEL rules, with as much of Kubernetes' library as they use. */
import type { ParseResult } from '@marcbachmann/cel-js';
import { Environment } from '@marcbachmann/cel-js';
import type { CelRule } from '../../api/schema.ts';

const QUANTITY = /^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$/;

const environment = new Environment({ enableOptionalTypes: true })
  .registerVariable('self', 'dyn')
  .registerFunction('isQuantity(string): bool', (text: string) => QUANTITY.test(text))
  .registerFunction('list.max(): dyn', (list: bigint[]) => list.reduce((a, b) => (b > a ? b : a)));

const programs = new Map<string, ParseResult>();

/** CEL tells an int from a double, and maps keep a user's keys apart from JavaScript's own. */
function celValueOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(celValueOf);
  if (typeof value === 'object' && value !== null)
    return new Map(Object.entries(value).map(([key, child]) => [key, celValueOf(child)]));
  return Number.isInteger(value) ? BigInt(value as number) : value;
}

/** A rule about a change needs the stored object, so it is left to the API server. */
export function brokenRules(rules: CelRule[], value: unknown): CelRule[] {
  const self = rules.length > 0 ? celValueOf(value) : undefined;
  return rules.filter(({ rule }) => {
    if (rule.includes('oldSelf')) return false;
    const program = programs.get(rule) ?? environment.parse(rule);
    programs.set(rule, program);
    return program({ self }) !== true;
  });
}
