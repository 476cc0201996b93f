/** Prometheus' text format, for figures that are read afresh at each scrape. What is gone then has no series. */

export type Labels = Record<string, string | undefined>;

export interface Sample {
  metric: { name: string; help: string };
  labels: Labels;
  /** Unknown is never 0: it gives no series. */
  value: number | bigint | boolean | undefined;
}

/** Gives what makes its samples. A name that ends in `_total` is a counter's, and any other a gauge's. */
export function metric(name: string, help: string): (value: Sample['value'], labels?: Labels) => Sample {
  const described = { name, help };
  return (value, labels = {}) => ({ metric: described, labels, value });
}

/** Undefined if it is no time. */
export const secondsAt = (time: string | undefined): number | undefined => Date.parse(time ?? '') / 1000 || undefined;

const escaped = (text: string): string => text.replace(/["\\\n]/g, (sign) => (sign === '\n' ? '\\n' : `\\${sign}`));

function lineOf({ metric: { name }, labels, value }: Sample): string {
  let pairs = '';
  for (const label in labels) if (labels[label]) pairs += `,${label}="${escaped(labels[label])}"`;
  return `${name}${pairs && `{${pairs.slice(1)}}`} ${typeof value === 'boolean' ? Number(value) : value}\n`;
}

export class Exposition {
  readonly #families = new Map<string, string>();

  add(samples: Iterable<Sample>): this {
    for (const sample of samples) {
      if (sample.value === undefined) continue;
      const { name, help } = sample.metric;
      const type = name.endsWith('_total') ? 'counter' : 'gauge';
      const earlier = this.#families.get(name) ?? `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n`;
      this.#families.set(name, earlier + lineOf(sample));
    }
    return this;
  }

  get text(): string {
    return [...this.#families.values()].join('');
  }
}

export const expose = (samples: Iterable<Sample>): string => new Exposition().add(samples).text;
