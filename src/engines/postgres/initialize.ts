import { rm, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { run } from '../../agent/child.ts';
import type { DriverContext } from '../../agent/driver.ts';
import { MEMBER_IDENTITY } from '../../protocol/pod-layout.ts';
import { APPLICATION, SUPERUSER } from './names.ts';
import { SESSION_SETTINGS } from './session.ts';

const MEMBER = `"${MEMBER_IDENTITY}"`;

/** What pg_rewind calls on its source. */
const MEMBER_FUNCTIONS = [
  'pg_ls_dir(text, boolean, boolean)',
  'pg_stat_file(text, boolean)',
  'pg_read_binary_file(text)',
  'pg_read_binary_file(text, bigint, bigint, boolean)',
];

export const CREATE_MEMBER = [
  `create role ${MEMBER} login replication in role pg_checkpoint`,
  `grant execute on function ${MEMBER_FUNCTIONS.join(', ')} to ${MEMBER}`,
  ...Object.entries(SESSION_SETTINGS).map(([name, value]) => `alter role ${MEMBER} set ${name} = '${value}'`),
  `grant connect on database postgres to ${MEMBER}`,
];

const STATEMENTS = [
  `revoke all on database postgres from public`,
  ...CREATE_MEMBER,
  `create role ${APPLICATION} login`,
  `create database ${APPLICATION} owner ${APPLICATION}`,
];

/** initdb needs a name for its uid, which admission may have assigned. The official images have this library for that. */
export async function ownName(runDirectory: string): Promise<Record<string, string>> {
  try {
    userInfo();
    return {};
  } catch {
    const [users, groups] = [join(runDirectory, 'passwd'), join(runDirectory, 'group')];
    await writeFile(users, `${SUPERUSER}:x:${process.getuid?.()}:${process.getgid?.()}::/:/bin/false\n`);
    await writeFile(groups, `${SUPERUSER}:x:${process.getgid?.()}:\n`);
    return { LD_PRELOAD: 'libnss_wrapper.so', NSS_WRAPPER_PASSWD: users, NSS_WRAPPER_GROUP: groups };
  }
}

export async function initialize(context: DriverContext, signal: AbortSignal): Promise<void> {
  const { command, dataDirectory } = context;
  const env = await ownName(context.runDirectory);
  await rm(dataDirectory, { recursive: true, force: true });
  const options = ['--data-checksums', '--encoding=UTF8', '--locale=C.UTF-8', '--auth=reject', '--no-instructions'];
  await run(['initdb', '-D', dataDirectory, `--username=${SUPERUSER}`, ...options], { isLogged: true, env }, signal);
  const single = [...command, '--single', '-D', dataDirectory, '-c', 'exit_on_error=on', 'postgres'];
  await run(single, { isLogged: false, env, input: `${STATEMENTS.join('\n')}\n` }, signal);
}
