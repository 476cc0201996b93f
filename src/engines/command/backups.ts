import { syncTree } from '../../courier/durable.ts';
import type { BackupMethod, Task } from '../../courier/method.ts';
import type { Tool } from '../../courier/tool.ts';
import { feed, outputOf } from '../../courier/tool.ts';
import { excerptOf, secretsOf } from './excerpt.ts';
import { lateBy } from './outcome.ts';
import { actionVariables, credentialVariables, mountedCredentials, substitute } from './variables.ts';

const RESTORE_SECONDS = 86_400;

async function toolFor(name: 'backup' | 'restore', { context, assignment }: Task): Promise<Tool> {
  const action = assignment?.actions[name];
  if (!assignment || !action) throw new Error(`${name} is not declared: add it to actions`);
  const mounted = await mountedCredentials(context);
  const credentials = { ...mounted, password: assignment.password ?? mounted.password };
  const variables = actionVariables(context, assignment);
  return {
    command: action.exec.command.map((argument) => substitute(argument, variables)),
    env: { ...variables, ...credentialVariables(credentials) },
    excerpt: (said) => excerptOf(said, new Set([mounted, credentials].flatMap(secretsOf))),
  };
}

/** The Engine's own pair of actions. */
export const commandBackups: BackupMethod = {
  file: 'data',

  async *dump(task) {
    yield* outputOf(await toolFor('backup', task), task.signal);
    return undefined;
  },

  async restore(task) {
    const timeoutMs = 1000 * (task.assignment?.actions.restore?.timeoutSeconds ?? RESTORE_SECONDS);
    const late = AbortSignal.timeout(timeoutMs);
    await feed(await toolFor('restore', task), task.copy, AbortSignal.any([task.signal, late])).catch(
      (error: unknown) => Promise.reject(late.aborted ? new Error(`restore ${lateBy(timeoutMs)}`) : error),
    );
    await syncTree(task.context.dataDirectory);
  },
};
