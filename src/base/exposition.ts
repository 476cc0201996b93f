/** Prometheus' text format, for figures that are read afresh at each scrape. What is gone then has no series. */

export type Labels = Record<string, string | undefined>;

export interface Sample {
  metric: { name: string; help: string };
  labels: Labels[];
  /** Unknown is never 0: it gives no series. */
  value: number | bigint | boolean | undefined;
}

/** Gives what makes its samples. A name that ends in `_total` is a counter's, and any other a gauge's. */
export function metric(name: string, help: string): (value: Sample['value'], ...labels: Labels[]) => Sample {
  const described = { name, help };
  return (value, ...labels) => ({ metric: described, labels, value });
}

/** Undefined if it is no time. */
export const secondsAt = (time: string | undefined): number | undefined => Date.parse(time ?? '') / 1000 || undefined;

const escaped = (text: string): string =>
  !/["\\\n]/.test(text) ? text : text.replace(/["\\\n]/g, (sign) => (sign === '\n' ? '\\n' : `\\${sign}`));

const headingOf = ({ metric: { name, help } }: Sample): string =>
  `# HELP ${name} ${help}\n# TYPE ${name} ${name.endsWith('_total') ? 'counter' : 'gauge'}\n`;

function lineOf({ metric: { name }, labels, value }: Sample): string {
  let pairs = '';
  for (const some of labels) for (const label in some) if (some[label]) pairs += `,${label}="${escaped(some[label])}"`;
  return `${name}${pairs && `{${pairs.slice(1)}}`} ${typeof value === 'boolean' ? Number(value) : value}\n`;
}

/** As text, the lines would live long enough to reach the old heap, and each scrape would cost a full collection. */
class Lines {
  #buffer = Buffer.alloc(0);
  #length = 0;

  add(text: string): void {
    const needed = this.#length + Buffer.byteLength(text);
    if (needed > this.#buffer.length) this.#buffer = Buffer.concat([this.#buffer], 2 * needed);
    this.#length += this.#buffer.write(text, this.#length);
  }

  get isEmpty(): boolean {
    return this.#length === 0;
  }

  /** They are valid until the next `add`. */
  take(): Buffer {
    const bytes = this.#buffer.subarray(0, this.#length);
    this.#length = 0;
    return bytes;
  }
}

export class Exposition {
  readonly #families = new Map<string, Lines>();

  add(samples: Iterable<Sample>): this {
    for (const sample of samples) {
      if (sample.value === undefined) continue;
      const family = this.#families.get(sample.metric.name) ?? new Lines();
      this.#families.set(sample.metric.name, family);
      if (family.isEmpty) family.add(headingOf(sample));
      family.add(lineOf(sample));
    }
    return this;
  }

  /** The next page begins empty, in the same memory. */
  takePage(): Buffer {
    return Buffer.concat([...this.#families.values()].map((family) => family.take()));
  }
}

export const expose = (samples: Iterable<Sample>): string => new Exposition().add(samples).takePage().toString();
