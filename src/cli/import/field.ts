/** A part of another operator's manifest. Whatever no format takes from it is reported, so nothing can go in silence. */
import { z } from 'zod';
import type { Fault, Path } from '../manifests/finding.ts';
import { quoted } from '../manifests/finding.ts';
import type { Tree } from '../manifests/tree.ts';

const NO_EQUIVALENT = 'Baton has no equivalent.';

export class Field {
  readonly path: Path;
  readonly #tree: Tree | undefined;
  readonly #children = new Map<string | number, Field>();
  #verdict: { reason?: string } | undefined;
  readonly #remarks: string[] = [];
  #emptyMeans: string | undefined;

  constructor(tree: Tree | undefined, path: Path = []) {
    this.#tree = tree;
    this.path = path;
  }

  /** To look is not to take. */
  get value(): unknown {
    return this.#tree?.value ?? undefined;
  }

  get isSet(): boolean {
    return this.value !== undefined && this.value !== '' && this.#tree?.children?.size !== 0;
  }

  get isTaken(): boolean {
    return this.#verdict !== undefined && this.#verdict.reason === undefined;
  }

  get key(): string {
    return String(this.path.at(-1));
  }

  at(...[step, ...rest]: Path): Field {
    if (step === undefined) return this;
    const child = this.#children.get(step) ?? new Field(this.#tree?.children?.get(step), [...this.path, step]);
    this.#children.set(step, child);
    return child.at(...rest);
  }

  /** The first of these that is set. */
  either(first: string, ...others: string[]): Field {
    return others.map((name) => this.at(name)).reduce((a, b) => (a.isSet ? a : b), this.at(first));
  }

  items(): Field[] {
    return [...(this.#tree?.children?.keys() ?? [])].map((key) => this.at(key));
  }

  take<T>(schema: z.ZodType<T>): T | undefined {
    if (!this.isSet) return undefined;
    const { data, error } = schema.safeParse(this.value);
    this.#verdict = {
      reason: error && `${quoted(this.value)} does not fit Baton's field: ${error.issues[0]?.message}.`,
    };
    return data;
  }

  text(): string | undefined {
    return this.take(z.string());
  }

  count(): number | undefined {
    return this.take(z.int().min(0));
  }

  flag(): boolean | undefined {
    return this.take(z.boolean());
  }

  texts(): Record<string, string> | undefined {
    return this.take(z.record(z.string(), z.string()));
  }

  whole(): unknown {
    return this.take(z.unknown());
  }

  /** For values that ask for what Baton does anyway. */
  grant(usual: unknown[], reason = NO_EQUIVALENT): void {
    if (usual.some((value) => JSON.stringify(value) === JSON.stringify(this.value))) this.whole();
    else this.leave(reason);
  }

  leave(reason: string): undefined {
    this.#verdict = { reason };
    return undefined;
  }

  /** For a field in which empty text is a choice, and not the default. */
  leaveIfEmpty(reason: string): void {
    if (this.value === '') this.#emptyMeans = reason;
  }

  /** What changes although nothing is left out. */
  remark(message: string): void {
    this.#remarks.push(message);
  }

  leftovers(): Fault[] {
    const { path } = this;
    if (!this.isSet) return this.#emptyMeans === undefined ? [] : [{ path, message: this.#emptyMeans }];
    if (this.#verdict) return this.#verdict.reason === undefined ? [] : [{ path, message: this.#verdict.reason }];
    const isOpened = this.#children.size > 0 && this.#tree?.children;
    return isOpened ? this.items().flatMap((item) => item.leftovers()) : [{ path, message: NO_EQUIVALENT }];
  }

  remarks(): Fault[] {
    const own = this.#remarks.map((message) => ({ path: this.path, message }));
    return [...own, ...[...this.#children.values()].flatMap((child) => child.remarks())];
  }
}

/** Nothing useful can be made of the object. */
export class Unfit extends Error {
  readonly path: Path;

  constructor({ path }: Field, message: string) {
    super(message);
    this.path = path;
  }
}
