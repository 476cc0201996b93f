import { postgres15Image } from '../lab/images/postgres.ts';
import type { Credentials } from '../ledger/client.ts';
import { kubectl } from '../testbed/api.ts';

const POD = 'pgbench';
/** Enough to keep both cores busy. */
const CLIENTS = 8;

/** PostgreSQL's own load, from a pod of its own. Its connections are not encrypted, so every contender gets the same. */
export class Pgbench {
  async start(): Promise<void> {
    const overrides = '--overrides={"spec": {"terminationGracePeriodSeconds": 0}}';
    await kubectl(['run', POD, `--image=${postgres15Image.name}`, overrides, '--', 'sleep', '7200']);
    await kubectl(['wait', '--for=condition=Ready', `pod/${POD}`]);
  }

  /** A scale of 1 is about 15 MiB. */
  async fill(login: Credentials, scale: number): Promise<void> {
    await this.#exec(login, `--initialize --quiet --init-steps=dtGvp --scale=${scale}`);
  }

  /** Gives the transactions a second. */
  async run(login: Credentials, seconds: number): Promise<number> {
    const output = await this.#exec(login, `--client=${CLIENTS} --jobs=2 --time=${seconds}`);
    return Number(/^tps = ([\d.]+)/m.exec(output)?.[1]);
  }

  async stop(): Promise<void> {
    await kubectl(['delete', 'pod', POD, '--ignore-not-found']);
  }

  #exec({ host, port, username, password, database }: Credentials, options: string): Promise<string> {
    const script = `read -r PGPASSWORD; export PGPASSWORD PGSSLMODE=disable; exec pgbench ${options} "$@"`;
    const target = ['-h', host, '-p', port, '-U', username ?? '', database ?? ''];
    return kubectl(['exec', '--stdin', POD, '--', 'sh', '-c', script, 'pgbench', ...target], `${password}\n`, 600_000);
  }
}
