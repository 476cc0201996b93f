import { typedValue } from '../typed-value.ts';

export type Value = string | number | boolean | Value[] | Block;
export interface Block {
  [key: string]: Value;
}

/** The file's syntax is close to JSON, but its only general escape is that of a byte. */
function quoted(text: string): string {
  const escaped = text.replaceAll(/[^\w .:/@!-]/gu, (character) =>
    Buffer.from(character)
      .toString('hex')
      .replaceAll(/../g, String.raw`\x$&`),
  );
  return `"${escaped}"`;
}

function written(value: Value): string {
  if (typeof value === 'string') return quoted(value);
  if (typeof value !== 'object') return String(value);
  return Array.isArray(value) ? `[${value.map(written).join(', ')}]` : `{\n${configText(value)}}`;
}

export function configText(block: Block): string {
  return Object.entries(block)
    .map(([key, value]) => `${/^\w+$/.test(key) ? key : quoted(key)}: ${written(value)}\n`)
    .join('');
}

/** nats-server takes no number or boolean in quotes. */
export function typed(parameters: Record<string, string>): Block {
  return Object.fromEntries(Object.entries(parameters).map(([name, text]) => [name, typedValue(text)]));
}
