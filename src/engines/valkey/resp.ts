/** As much of RESP2 as the agent needs. A full client would add to the start-up time and memory of every pod. */

export type Command = readonly (string | number)[];

/** Valkey's answer to a command that it did not run. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}

export type Reply = string | null | Refusal | Reply[];

export function encode(command: Command): string {
  const words = command.map(String).map((word) => `$${Buffer.byteLength(word)}\r\n${word}\r\n`);
  return `*${words.length}\r\n${words.join('')}`;
}

/** The reply that begins at `start`, and where it ends. Undefined until all of it has arrived. */
export function decode(bytes: Buffer, start = 0): { reply: Reply; end: number } | undefined {
  const lineEnd = bytes.indexOf('\r\n', start);
  if (lineEnd < 0) return undefined;
  const type = bytes.toString('latin1', start, start + 1);
  const line = bytes.toString('utf8', start + 1, lineEnd);
  let end = lineEnd + 2;
  if (type === '+' || type === ':') return { reply: line, end };
  if (type === '-') return { reply: new Refusal(line), end };
  if (!'$*'.includes(type) || !/^-?\d+$/.test(line)) throw new Error('the answer is not from Valkey');
  const length = Number(line);
  if (length < 0) return { reply: null, end };
  if (type === '$') {
    if (bytes.length < end + length + 2) return undefined;
    return { reply: bytes.toString('utf8', end, end + length), end: end + length + 2 };
  }
  const reply: Reply[] = [];
  while (reply.length < length) {
    const item = decode(bytes, end);
    if (!item) return undefined;
    reply.push(item.reply);
    end = item.end;
  }
  return { reply, end };
}

export const textIn = (reply: Reply | undefined): string => (typeof reply === 'string' ? reply : '');

export const textsIn = (reply: Reply | undefined): string[] => (Array.isArray(reply) ? reply.map(textIn) : []);
