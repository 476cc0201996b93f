import { setTimeout as sleep } from 'node:timers/promises';
import type { Subject } from '../../src/check/subject.ts';

const POLL_MS = 250;

/** Tells what Baton reports while the work goes on: each new Event, and each member that becomes ready. */
export async function narrating(
  database: Subject,
  say: (line: string) => void,
  work: () => Promise<unknown>,
): Promise<void> {
  const readyMembers = async (): Promise<string[]> =>
    ((await database.setStatus()).members ?? []).filter(({ ready }) => ready).map(({ name }) => name);
  const told = new Set((await database.events()).map(({ metadata }) => metadata.name));
  let wereReady = await readyMembers();

  const tell = async (): Promise<void> => {
    const [events, ready] = await Promise.all([database.events(), readyMembers()]);
    for (const name of ready.filter((member) => !wereReady.includes(member))) say(`  ${name} is ready`);
    for (const { metadata, message } of events) {
      if (!told.has(metadata.name)) say(`  ${message}`);
      told.add(metadata.name);
    }
    wereReady = ready;
  };

  const done = work().then(() => true);
  while (!(await Promise.race([done, sleep(POLL_MS, false)]))) await tell();
  await tell();
}
