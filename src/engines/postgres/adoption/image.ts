/** What this image's PostgreSQL offers, learnt from a scratch database. */
import { mkdtemp, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { run } from '../../../agent/child.ts';
import { ownName } from '../initialize.ts';

export interface Collation {
  provider: 'libc' | 'icu';
  locale: string;
}

export interface Image {
  extensions: string[];
  /** Undefined if the image lacks the locale. */
  versionOf(collation: Collation): Promise<string | undefined>;
}

export async function surveyImage(command: string[], signal: AbortSignal): Promise<Image> {
  const scratch = await mkdtemp(join(tmpdir(), 'image-'));
  const [data, answer] = [join(scratch, 'data'), join(scratch, 'answer')];
  const env = await ownName(scratch);
  await run(['initdb', '-D', data, '--no-sync', '--encoding=UTF8', '--locale=C'], { isLogged: false, env }, signal);
  const ask = async (query: string, before = ''): Promise<string[]> => {
    const single = [...command, '--single', '-F', '-D', data, '-c', 'exit_on_error=on', 'postgres'];
    await run(
      single,
      { isLogged: false, env, input: `begin; ${before} copy (${query}) to '${answer}'; rollback\n` },
      signal,
    );
    return (await readFile(answer, 'utf8')).split('\n');
  };
  return {
    extensions: await ask('select name from pg_available_extensions'),
    async versionOf({ provider, locale }) {
      if (locale.includes('\n')) return undefined;
      const creation = `create collation trial (provider = ${provider}, locale = ${pg.escapeLiteral(locale)});`;
      const lines = await ask(
        "select coalesce(collversion, '') from pg_collation where collname = 'trial'",
        creation,
      ).catch(() => []);
      return lines[0];
    },
  };
}
