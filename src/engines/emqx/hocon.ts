/**
 * Reads EMQX's dialect of HOCON, which general parsers do not: it has indented strings, and takes line breaks for
 * spaces. Includes and substitutions are refused, since they would read the pod's files and environment.
 */
import type { Tree, Value } from './tree.ts';
import { merged, nested } from './tree.ts';

const MAX_DEPTH = 32;
const TOKEN = {
  blank: /(?:\s+|(?:#|\/\/).*)*/y,
  longString: /"""[^]*?"""/y,
  string: /"(?:[^"\\\n]|\\.)*"/y,
  word: /[\w.@%|+-]+/y,
  assignment: /[=:]/y,
  comma: /,/y,
  objectStart: /\{/y,
  objectEnd: /\}/y,
  listStart: /\[/y,
  listEnd: /\]/y,
  substitution: /\$\{/y,
  end: /$/y,
};

function unindented(text: string): string {
  if (!/^~\r?\n/.test(text)) return text;
  const lines = text.replace(/~$/, '').split('\n').slice(1);
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const least = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return lines.map((line) => line.slice(least)).join('\n');
}

function meaningOf(word: string): Value {
  if (/^(true|false|null)$/.test(word)) return JSON.parse(word) as Value;
  return /^[+-]?(\d{1,15}|\d*\.\d+(e[+-]?\d+)?)$/i.test(word) ? Number(word) : word;
}

class Reader {
  readonly #text: string;
  #at = 0;

  constructor(text: string) {
    this.#text = text;
  }

  document(): Tree {
    const tree = this.#fields(this.#has('objectStart') ? 'objectEnd' : 'end', 0);
    return this.#has('end') ? tree : this.#fail('nothing may follow the last }');
  }

  #fields(until: 'objectEnd' | 'end', depth: number): Tree {
    const fields: Tree[] = [];
    while (!this.#has(until)) {
      if (this.#has('end')) this.#fail('a } is missing');
      const path = this.#key();
      fields.push(nested(path, this.#fieldValue(depth + path.length)));
      this.#has('comma');
    }
    return fields.reduce((all, field) => merged(all, field), {});
  }

  #key(): string[] {
    const quoted = this.#string();
    if (quoted !== undefined) return [quoted];
    const word = this.#take('word') ?? this.#fail('a key is expected. Put quotes around a value with : or / in it');
    return word === 'include' ? this.#fail('include is not supported. Add a key to the Secret') : word.split('.');
  }

  #fieldValue(depth: number): Value {
    if (depth > MAX_DEPTH) this.#fail('it is nested too deeply');
    if (this.#has('objectStart')) return this.#fields('objectEnd', depth);
    return this.#has('assignment') ? this.#value(depth) : this.#fail('= or { is expected. Put quotes around text');
  }

  #value(depth: number): Value {
    if (depth > MAX_DEPTH) this.#fail('it is nested too deeply');
    if (this.#has('objectStart')) return this.#fields('objectEnd', depth);
    if (this.#has('listStart')) return this.#list(depth + 1);
    if (this.#has('substitution')) this.#fail('${...} is not supported outside quotes. Write the value itself');
    const long = this.#take('longString');
    if (long !== undefined) return unindented(long.slice(3, -3));
    return this.#string() ?? meaningOf(this.#take('word') ?? this.#fail('a value is expected'));
  }

  #list(depth: number): Value[] {
    const items = [];
    while (!this.#has('listEnd')) {
      items.push(this.#value(depth));
      this.#has('comma');
    }
    return items;
  }

  #string(): string | undefined {
    const quoted = this.#take('string');
    try {
      return quoted && (JSON.parse(quoted.replaceAll('\t', '\\t')) as string);
    } catch {
      return this.#fail('a string has an unknown escape. Write \\\\ for a backslash');
    }
  }

  #has(token: keyof typeof TOKEN): boolean {
    return this.#take(token) !== undefined;
  }

  #take(token: keyof typeof TOKEN): string | undefined {
    if (token !== 'blank') this.#take('blank');
    TOKEN[token].lastIndex = this.#at;
    const [found] = TOKEN[token].exec(this.#text) ?? [];
    this.#at += found?.length ?? 0;
    return found;
  }

  /** It quotes nothing, since the text is a Secret's. */
  #fail(why: string): never {
    throw new Error(`line ${this.#text.slice(0, this.#at).split('\n').length}: ${why}`);
  }
}

export const parseHocon = (text: string): Tree => new Reader(text).document();
