/** Takes secrets out of objects and logs: those whose values are known, and whatever looks like one. */
import { isMapping } from '../../base/json.ts';
import type { KubeObject, Secret } from '../../kube/objects.ts';
import { KnownSecrets, valuesIn } from './known-secrets.ts';
import { HIDDEN, namesASecret, withoutLookalikes } from './lookalikes.ts';

/** The last holds a whole copy of the spec, as text. */
const DROPPED = ['managedFields', 'kubectl.kubernetes.io/last-applied-configuration'];
/** These are named by the `name` or the `path` beside them. */
const VALUE_KEYS = ['value', 'previous'];

function flagBefore(words: unknown[], index: number): string | undefined {
  const before = words[index - 1];
  return typeof before === 'string' && /^--?[\w-]+$/.test(before) ? before : undefined;
}

/** Whether its `value` may be secret. Anything may be in a variable or a header, but Baton's own hold none. */
function holdsASecret({ name, path }: Record<string, unknown>, under: string): boolean {
  if (under === 'env' || under.endsWith('Headers')) return !String(name).startsWith('BATON_');
  // An Operation stores each edit as a path and its values.
  return Array.isArray(path) && namesASecret(String(path.at(-1)));
}

/** Those that their key, flag, variable or path calls secret. Other variables, such as a path, are all over a log. */
function namedSecretsIn(value: unknown, under = ''): string[] {
  if (Array.isArray(value))
    return value.flatMap((item, index) => namedSecretsIn(item, flagBefore(value, index) ?? under));
  if (!isMapping(value)) return typeof value === 'string' && namesASecret(under) ? [value] : [];
  const name = String(Array.isArray(value.path) ? value.path.at(-1) : value.name);
  return Object.entries(value).flatMap(([key, child]) => namedSecretsIn(child, VALUE_KEYS.includes(key) ? name : key));
}

export class Redactor {
  readonly #known: KnownSecrets;

  constructor(secrets: Secret[], objects: KubeObject[]) {
    const names = objects.flatMap(({ apiVersion, metadata }) => [apiVersion, metadata.name, metadata.namespace ?? '']);
    this.#known = new KnownSecrets([...secrets.flatMap(valuesIn), ...namedSecretsIn(objects)], names);
  }

  text(text: string): string {
    return withoutLookalikes(this.#known.hideIn(text));
  }

  /** A copy. `under` is the key or the flag that the value stands under. */
  value(value: unknown, under = ''): unknown {
    if (Array.isArray(value)) return value.map((item, index) => this.value(item, flagBefore(value, index) ?? under));
    if (isMapping(value)) {
      const isHidden = (key: string): boolean =>
        under === 'headers' || (VALUE_KEYS.includes(key) && holdsASecret(value, under));
      const fields = Object.entries(value).filter(([key, child]) => !DROPPED.includes(key) && child !== undefined);
      return Object.fromEntries(fields.map(([key, child]) => [key, isHidden(key) ? HIDDEN : this.value(child, key)]));
    }
    if (typeof value !== 'boolean' && namesASecret(under)) return HIDDEN;
    return typeof value === 'string' ? this.text(value) : value;
  }
}
