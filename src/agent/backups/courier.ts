import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { parseJson } from '../../base/json.ts';
import type { Answer, ErrandKind, Errands } from '../../protocol/courier.ts';
import { COURIER_COMMAND } from '../../protocol/pod-layout.ts';

/** Runs one errand in a process of its own. It settles only once that process has ended. */
export type Courier = <Kind extends ErrandKind>(
  kind: Kind,
  terms: Errands[Kind]['terms'],
  signal: AbortSignal,
  onProgress?: (progress: Errands[Kind]['progress']) => void,
) => Promise<Errands[Kind]['result']>;

export function createCourier(engineCommand: string[]): Courier {
  const [program = '', ...args] = COURIER_COMMAND;
  return (kind, terms, signal, onProgress) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const child = spawn(program, [...args, kind, ...engineCommand], {
        detached: true,
        stdio: ['pipe', 'pipe', 'inherit'],
      });
      // One that archives must not read another file, since the log on the volume is about to change.
      const dismiss = (): unknown => (kind === 'archive' ? child.kill('SIGKILL') : child.stdin.end());
      let last: Answer<typeof kind> | undefined;
      signal.addEventListener('abort', dismiss);
      child.stdin.on('error', () => {}).write(`${JSON.stringify(terms)}\n`);
      createInterface({ input: child.stdout }).on('line', (line) => {
        last = parseJson({ parse: (value) => value as Answer<typeof kind> }, line);
        if (last && 'progress' in last && !signal.aborted) onProgress?.(last.progress);
      });
      child.once('error', reject).once('close', (code, killer) => {
        signal.removeEventListener('abort', dismiss);
        if (last && 'result' in last) return resolve(last.result);
        if (signal.aborted) return reject(signal.reason);
        const how = killer === 'SIGKILL' ? 'was killed, perhaps for the memory limit' : `ended with ${code ?? killer}`;
        reject(new Error(last && 'failure' in last ? last.failure : `the agent's courier ${how}`));
      });
    });
}
