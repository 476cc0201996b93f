import { postgres15Image } from '../lab/images/postgres.ts';
import type { Credentials } from '../../src/check/client.ts';
import { kubectl } from '../testbed/api.ts';

const POD = 'pgbench';
/** Enough to keep both cores busy. */
const CLIENTS = 8;
const LIFETIME_SECONDS = 3600;

/** PostgreSQL's own load, from a pod of its own. Its connections are not encrypted, so every contender gets the same. */
export class Pgbench {
  async start(): Promise<void> {
    const overrides = '--overrides={"spec": {"terminationGracePeriodSeconds": 0}}';
    await kubectl(['run', POD, `--image=${postgres15Image.name}`, overrides, '--', 'sleep', String(LIFETIME_SECONDS)]);
    await kubectl(['wait', '--for=condition=Ready', `pod/${POD}`]);
  }

  /** A scale of 1 is about 15 MiB. */
  async fill(login: Credentials, scale: number): Promise<void> {
    await this.#exec(login, `pgbench --initialize --quiet --init-steps=dtGvp --scale=${scale}`);
  }

  /** Gives the transactions a second. */
  async run(login: Credentials, seconds: number): Promise<number> {
    const output = await this.#exec(login, `pgbench --client=${CLIENTS} --jobs=2 --time=${seconds}`);
    return Number(/^tps = ([\d.]+)/m.exec(output)?.[1]);
  }

  /** Until `stop`. Its clients give up when their leader goes, so it begins anew each time. */
  keepRunning(login: Credentials): void {
    const again = (command: string): string => `while true; do ${command} > /dev/null 2>&1; sleep 0.1; done`;
    this.#exec(login, `pgbench --client=${CLIENTS} --jobs=2 --no-vacuum --time=${LIFETIME_SECONDS}`, again).catch(
      () => {},
    );
  }

  /** Fails unless `keepRunning` has been writing for the last seconds. Gives its transactions a second. */
  async confirmLoad(login: Credentials): Promise<number> {
    const query = "select count(*) / 5 from pgbench_history where mtime > now() - interval '5 s'";
    const rate = Number(await this.#exec(login, `psql --tuples-only --command="${query}"`));
    if (!(rate > 0)) throw new Error('pgbench is not writing');
    return rate;
  }

  async stop(): Promise<void> {
    await kubectl(['delete', 'pod', POD, '--ignore-not-found']);
  }

  #exec(
    { host, port, username, password, database }: Credentials,
    program: string,
    around = (command: string): string => command,
  ): Promise<string> {
    const script = `read -r PGPASSWORD; export PGPASSWORD PGSSLMODE=disable; ${around(`${program} "$@"`)}`;
    const target = ['-h', host, '-p', port, '-U', username ?? '', database ?? ''];
    return kubectl(
      ['exec', '--stdin', POD, '--', 'sh', '-c', script, 'pgbench', ...target],
      `${password}\n`,
      LIFETIME_SECONDS * 1000,
    );
  }
}
