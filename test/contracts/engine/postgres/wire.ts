/** What a test and a driver's host say to each other, one JSON message a line. */

export interface Request {
  id: number;
  /** A method of the driver, or `write` or `rows`. */
  method: string;
  args: unknown[];
}

export type Reply = { id: number; value?: unknown; error?: string } | { exit: string };

export function encode(message: Request | Reply): string {
  const json = JSON.stringify(message, (_, value) => {
    if (value instanceof AbortSignal) return { $signal: true };
    return typeof value === 'bigint' ? { $bigint: String(value) } : value;
  });
  return `${json}\n`;
}

/** A signal arrives as one that never aborts. */
export function decode<T extends Request | Reply>(line: string): T {
  return JSON.parse(line, (_, value) => {
    if (value?.$signal) return new AbortController().signal;
    return value?.$bigint === undefined ? value : BigInt(value.$bigint);
  });
}
