/**
 * The only program that reaches a bucket. The agent starts one for each errand, so the S3 library and its buffers take
 * no memory at rest, and no transfer can delay a heartbeat. It gives up when its standard input closes.
 */
import { writeFileSync, writeSync } from 'node:fs';
import { setPriority } from 'node:os';
import { createInterface } from 'node:readline';
import { contextOf, env } from '../agent/context.ts';
import { logTo } from '../agent/log.ts';
import { messageOf } from '../base/logger.ts';
import { backupMethodOf } from '../engines/backup-methods.ts';
import type { Answer, ErrandKind, Errands } from '../protocol/courier.ts';
import { ENV } from '../protocol/pod-layout.ts';
import { ERRANDS } from './errands.ts';

const REPORT_EVERY_MS = 1000;
/** To end a tool, and to tell the bucket that an upload is off. */
const WINDS_DOWN_MS = 5000;
const NICENESS = 10;

function answer(message: Answer<ErrandKind>): void {
  try {
    writeSync(process.stdout.fd, `${JSON.stringify(message)}\n`);
  } catch {
    // The agent is gone.
  }
}

/** The first at once, and then the latest of each second. */
function reporter(): (progress: Errands[ErrandKind]['progress']) => void {
  let latest: Errands[ErrandKind]['progress'] | undefined;
  let timer: NodeJS.Timeout | undefined;
  const flush = (): void => {
    if (latest) answer({ progress: latest });
    timer = latest && setTimeout(flush, REPORT_EVERY_MS);
    latest = undefined;
  };
  return (progress) => {
    latest = progress;
    if (!timer) flush();
  };
}

async function perform<Kind extends ErrandKind>(line: string, signal: AbortSignal): Promise<Errands[Kind]['result']> {
  const [kind, ...command] = process.argv.slice(2) as [Kind, ...string[]];
  const terms = JSON.parse(line) as Errands[Kind]['terms'];
  if (kind === 'backUp') setPriority(NICENESS);
  const context = contextOf(command, logTo(process.stderr));
  return ERRANDS[kind](terms, { method: await backupMethodOf(env(ENV.driver)), context, signal, report: reporter() });
}

try {
  writeFileSync('/proc/self/oom_score_adj', '1000');
} catch {
  // Then the kernel may pick the engine instead, as it would without a courier.
}

const dismissed = new AbortController();
createInterface({ input: process.stdin })
  .once('line', (line) => {
    void perform(line, dismissed.signal)
      .then(
        (result) => answer({ result }),
        (error: unknown) => answer({ failure: messageOf(error) }),
      )
      .then(() => process.exit(0));
  })
  .once('close', () => {
    dismissed.abort();
    setTimeout(() => process.exit(1), WINDS_DOWN_MS);
  });
