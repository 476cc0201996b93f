import { waitFor } from '../../../src/check/waiting.ts';

const AT_ONCE = 8;
const TELL_EVERY_MS = 10_000;

export async function forEach(names: string[], work: (name: string) => Promise<unknown>): Promise<void> {
  const queue = names.values();
  const worker = async (): Promise<void> => {
    for (const name of queue) await work(name);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
}

export async function untilAll(what: string, names: string[], holds: (name: string) => boolean): Promise<void> {
  const tell = (): string => `${names.filter(holds).length} of ${names.length} ${what}`;
  const telling = setInterval(() => console.error(tell()), TELL_EVERY_MS);
  await waitFor(`all ${what}`, () => names.every(holds), { timeoutMs: 1_200_000, explain: tell }).finally(() =>
    clearInterval(telling),
  );
}
