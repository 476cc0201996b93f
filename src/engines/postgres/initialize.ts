import { rm } from 'node:fs/promises';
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

const STATEMENTS = [
  `create role ${MEMBER} login replication in role pg_checkpoint`,
  `grant execute on function ${MEMBER_FUNCTIONS.join(', ')} to ${MEMBER}`,
  ...Object.entries(SESSION_SETTINGS).map(([name, value]) => `alter role ${MEMBER} set ${name} = '${value}'`),
  `revoke all on database postgres from public`,
  `grant connect on database postgres to ${MEMBER}`,
  `create role ${APPLICATION} login`,
  `create database ${APPLICATION} owner ${APPLICATION}`,
];

export async function initialize({ command, dataDirectory }: DriverContext, signal: AbortSignal): Promise<void> {
  await rm(dataDirectory, { recursive: true, force: true });
  const options = ['--data-checksums', '--encoding=UTF8', '--locale=C.UTF-8', '--auth=reject', '--no-instructions'];
  await run(['initdb', '-D', dataDirectory, `--username=${SUPERUSER}`, ...options], { isLogged: true }, signal);
  const single = [...command, '--single', '-D', dataDirectory, '-c', 'exit_on_error=on', 'postgres'];
  await run(single, { isLogged: false, input: `${STATEMENTS.join('\n')}\n` }, signal);
}
