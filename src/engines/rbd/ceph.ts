/** Runs Ceph's own programs against one cluster. Keys reach them in files, and never in an argument list. */
import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import type { ZodType } from 'zod';
import { replacePrivateFile } from '../../agent/files.ts';
import { parseJson } from '../../base/json.ts';
import type { CephAccess } from '../../protocol/mirror.ts';

const CONNECT_SECONDS = 10;
const DEADLINE_MS = 20_000;
const MAX_OUTPUT_BYTES = 64 * 2 ** 20;

/**
 * What the `ceph` command does, through the same library. That command takes five times as long to start.
 * Only the log tells a wrong key from a dead monitor, and the library keeps that quiet unless asked.
 */
const ASK_MONITOR = `
import json, os, rados, sys
command, data = json.load(sys.stdin)
try:
    with rados.Rados(conffile=os.environ['CEPH_CONF'], name=sys.argv[1], conf={'err_to_stderr': 'true'}) as cluster:
        code, answer, complaint = cluster.mon_command(json.dumps(command), data.encode())
except rados.Error as error:
    code, answer, complaint = error.errno or 1, b'', str(error)
sys.stdout.buffer.write(answer)
print(complaint, file=sys.stderr)
sys.exit(abs(code))`;

/** Ceph's programs exit with the error's number. */
export const EXIT = { missing: 2, denied: 13, busy: 16, timedOut: 110 } as const;

export class CephError extends Error {
  override readonly name = 'CephError';
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

export const hasCode = (error: unknown, code: number): boolean => error instanceof CephError && error.code === code;

export const unlessMissing = <T>(call: Promise<T>): Promise<T | undefined> =>
  call.catch((error: unknown) => (hasCode(error, EXIT.missing) ? undefined : Promise.reject(error)));

export interface Call {
  signal: AbortSignal;
  input?: string;
  deadlineMs?: number;
}

/** The last line that is no line of a log, whose time and thread would differ each time. */
function complaintIn(stderr: string): string {
  const lines = stderr.split('\n').map((line) => line.trim());
  const said = lines.findLast((line) => line !== '' && !/^\d{4}-\d\d-\d\dT/.test(line)) ?? 'it gave no reason';
  return said.replaceAll(/A[A-Za-z0-9+/]{37,}={0,2}/g, '(a key)').slice(0, 200);
}

type MonitorCommand = { prefix: string } & Record<string, string>;

function read<T>(schema: ZodType<T>, output: string, asked: string): T {
  const answer = parseJson(schema, output);
  if (answer === undefined) throw new Error(`${asked} gave an answer that Baton cannot read`);
  return answer;
}

export class Ceph {
  readonly access: Omit<CephAccess, 'fsid'>;
  readonly #conf: string;
  readonly #title: string;

  /** `title` is what messages call the cluster. */
  constructor(title: string, conf: string, access: Omit<CephAccess, 'fsid'>) {
    this.access = access;
    this.#conf = conf;
    this.#title = title;
    const settings = [`mon_host = ${access.monHost}`, `keyring = ${conf}.keyring`];
    const quiet = [
      `client_mount_timeout = ${CONNECT_SECONDS}`,
      'log_file =',
      'admin_socket =',
      `run_dir = ${dirname(conf)}`,
      'crash_dir =',
    ];
    replacePrivateFile(`${conf}.keyring`, `[${access.username}]\nkey = ${access.key}\n`);
    replacePrivateFile(conf, ['[global]', ...settings, ...quiet, ''].join('\n'));
  }

  get flags(): string[] {
    return [`--conf=${this.#conf}`, `--name=${this.access.username}`];
  }

  run([program = '', ...args]: string[], call: Call): Promise<string> {
    return this.#execute(program, [...this.flags, ...args], call);
  }

  async json<T>(schema: ZodType<T>, command: string[], call: Call): Promise<T> {
    return read(schema, await this.run([...command, '--format=json'], call), command.slice(0, 4).join(' '));
  }

  tell(command: MonitorCommand, { signal, input = '' }: Call): Promise<string> {
    const call = { signal, input: JSON.stringify([command, input]) };
    return this.#execute('python3', ['-c', ASK_MONITOR, this.access.username], call);
  }

  async ask<T>(schema: ZodType<T>, command: MonitorCommand, call: Call): Promise<T> {
    return read(schema, await this.tell({ ...command, format: 'json' }, call), `ceph ${command.prefix}`);
  }

  #execute(program: string, args: string[], { signal, input, deadlineMs = DEADLINE_MS }: Call): Promise<string> {
    signal.throwIfAborted();
    const env = { ...process.env, CEPH_CONF: this.#conf, CEPH_ARGS: '', LC_ALL: 'C', TZ: 'UTC' };
    const options = { env, signal, timeout: deadlineMs, killSignal: 'SIGKILL', maxBuffer: MAX_OUTPUT_BYTES } as const;
    return new Promise((resolve, reject) => {
      const child = execFile(program, args, options, (error, stdout, stderr) => {
        if (!error) resolve(stdout);
        else if (signal.aborted) reject(signal.reason);
        else if (error.code === 'ENOENT') reject(new Error(`the image has no program ${program}: use a Ceph image`));
        else reject(this.#explain(error.killed ? EXIT.timedOut : Number(error.code), stderr));
      });
      child.stdin?.on('error', () => {}).end(input);
    });
  }

  #explain(code: number, stderr: string): CephError {
    const { username, monHost } = this.access;
    // A wrong key can end as a timeout, with this in the log.
    if (/handle_auth_bad_method|RADOS permission/.test(stderr))
      return new CephError(EXIT.denied, `${this.#title} does not accept the key of ${username}`);
    if (code === EXIT.timedOut || /RADOS timed out|authenticate timed out/.test(stderr))
      return new CephError(EXIT.timedOut, `${this.#title} does not answer in time, at ${monHost}`);
    if (/server name not found|get_monmap_and_config cannot identify/.test(stderr))
      return new CephError(EXIT.timedOut, `${this.#title} cannot be found: ${monHost} does not resolve`);
    const isOutside = /couldn't connect to|error connecting to/.test(stderr);
    return new CephError(isOutside ? EXIT.timedOut : code, `${this.#title} says: ${complaintIn(stderr)}`);
  }
}
