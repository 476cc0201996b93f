import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { clusters } from '../../api/cluster.ts';
import { engines } from '../../api/engine.ts';
import type { MemberSet } from '../../api/member-set.ts';
import { LABEL } from '../../api/names.ts';
import { messageOf } from '../../base/logger.ts';
import { componentOf } from '../../control/subjects.ts';
import { openApi } from '../api.ts';
import type { Api } from '../api.ts';
import { CliError } from '../errors.ts';
import type { MemberFlags } from '../flags.ts';
import { kubectlFlags } from '../kubectl.ts';
import { chooseMember, getNamed, loadTarget, parseTarget } from '../target.ts';
import type { Target } from '../target.ts';

async function clientOf(api: Api, target: Target, set: MemberSet): Promise<string[]> {
  const owner = set.metadata.labels?.[LABEL.cluster];
  if (owner === undefined)
    throw new CliError(`MemberSet ${target.name} has no Engine to name a client: run one with \`kubectl exec\``);
  const { spec } = target.cluster ?? (await getNamed(api, clusters, owner));
  const component = componentOf(set);
  const client = (await getNamed(api, engines, spec.engine)).spec.components[component]?.client;
  if (client) return client;
  throw new CliError(
    `Engine ${spec.engine} names no client: set its spec.components.${component}.client, or run one with \`kubectl exec\``,
  );
}

/** Where no role leads, any member that serves will do. */
function standIn({ metadata, spec, status }: MemberSet): string {
  const isLed = status?.record ?? status?.roster?.leader ?? spec.roles?.some(({ leader }) => leader);
  const ready = status?.members?.find((member) => member.ready);
  if (!isLed && ready) return ready.name;
  if (!status?.members?.length) throw new CliError(`${metadata.name} runs no member`);
  throw new CliError(`${metadata.name} has no ${isLed ? 'leader' : 'ready member'} now: choose a member with --member`);
}

export async function connect(text: string, args: string[], flags: MemberFlags): Promise<void> {
  const api = await openApi(flags);
  const target = await loadTarget(api, parseTarget(text));
  if (target.mirror)
    throw new CliError(`an RbdMirror has no client: run rbd in its admin's pod, with \`kubectl exec\``);
  const { set, member = standIn(set) } = chooseMember(target, flags);
  const terminal = process.stdin.isTTY && process.stdout.isTTY ? ['--tty'] : [];
  const exec = ['exec', `--namespace=${api.namespace}`, '--stdin', ...terminal, '--container=engine', `pod/${member}`];
  const command = [...kubectlFlags(flags), ...exec, '--', ...(await clientOf(api, target, set)), ...args];
  const child = spawn('kubectl', command, { stdio: 'inherit' });
  for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  await once(child, 'exit').catch((error: unknown) => {
    throw new CliError(`connect needs kubectl on PATH: ${messageOf(error)}`);
  });
  process.exitCode = child.signalCode ? 128 + constants.signals[child.signalCode] : (child.exitCode ?? 1);
}
