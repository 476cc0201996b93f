import { run } from '../../agent/child.ts';
import type { Findings, Scout, Scouting } from '../../agent/scout.ts';
import { messageOf } from '../../base/logger.ts';
import { listOf } from '../../base/wording.ts';
import { refused } from '../../protocol/scouting.ts';
import type { Connection } from './connection.ts';
import { headOf, latestFileIn, strangeFilesIn } from './foreign-files.ts';
import { fieldsOf } from './info.ts';
import { APPLICATION } from './names.ts';
import { textIn, textsIn } from './resp.ts';
import { connectTo } from './source-link.ts';
import { digestRule } from './users.ts';

/** That of Redis 7.2, where Valkey parted from it. */
const LAST_SHARED_FORMAT = 11;
const TOO_NEW = 'Valkey reads the data of Redis up to 7.2, and this is from a later one. Move it key by key.';
const NO_ADMIN = `Clients keep the user ${APPLICATION}, without CONFIG and the other administrators' commands.`;

const isFromLaterRedis = (file: string): boolean =>
  Number(/^REDIS(\d{4})/.exec(headOf(file).toString('latin1'))?.[1]) > LAST_SHARED_FORMAT;

function userObstacles(users: string[], password: string | undefined): (string | false)[] {
  const rules = users.map((line) => line.split(' '));
  const own = rules.find(([, name]) => name === APPLICATION) ?? [];
  const others = rules.flatMap(([, name = '', state]) => (name !== APPLICATION && state === 'on' ? name : []));
  return [
    others.length > 0 &&
      `It has the user ${listOf(others)}, and Baton keeps only ${APPLICATION}. Move their clients to that, and delete them.`,
    own.includes('nopass')
      ? 'Its clients need no password, and under Baton they would. Give it one first.'
      : !own.includes(digestRule(password ?? '')) &&
        'Its clients would get a new password. Name a Secret with the present one in spec.credentials.',
  ];
}

async function askOldServer(
  connection: Connection,
  { command, applicationPassword }: Scouting,
  signal: AbortSignal,
): Promise<Findings> {
  const send = (...words: string[]): ReturnType<Connection['send']> => connection.send([words], { signal });
  const info = fieldsOf(textIn(await send('INFO')), '\r\n', ':');
  const leads = info.get('role') === 'master';
  const ours = parseInt(
    /v=(\d+)/.exec(await run([command[0] ?? '', '--version'], { isLogged: false }, signal))?.[1] ?? '',
    10,
  );
  const theirs = parseInt(info.get('valkey_version') ?? '0', 10);
  const [, saves] = textsIn(await send('CONFIG', 'GET', 'save'));
  // Valkey 9.1 lists its built-in scripting as one.
  const modules = [...textIn(await send('INFO', 'modules')).matchAll(/^module:name=(?!lua,)([^,]+)/gm)].map(
    ([, name = '']) => name,
  );
  const obstacles = [
    theirs > ours && `It runs Valkey ${theirs}, and the spec runs ${ours}. Write the version "${theirs}".`,
    info.get('cluster_enabled') === '1' && 'It runs in cluster mode, which Baton does not offer.',
    leads && !saves && info.get('aof_enabled') !== '1' && 'It keeps its data only in memory. Turn appendonly on first.',
    !leads && info.get('master_link_status') !== 'up' && 'It does not replicate. Mend it, or scale it away.',
    ...(leads ? userObstacles(textsIn(await send('ACL', 'LIST')), applicationPassword) : []),
    modules.length > 0 && `It has the module ${listOf(modules)}, and Baton loads none. Unload it.`,
  ];
  return {
    leads,
    history: `stream ${info.get('master_replid')}`,
    obstacles: obstacles.filter((text) => text !== false),
    notes: [NO_ADMIN],
  };
}

export const valkeyScout: Scout = {
  landmarks: 'dump.rdb, appendonly.aof or appendonlydir. If it has yet to save, run BGSAVE',
  holdsData: (directory) => latestFileIn(directory) !== undefined,

  async inspect(scouting, signal) {
    const { directory, server } = scouting;
    const [strange] = strangeFilesIn(directory);
    if (strange !== undefined)
      return refused(`Its layout is unknown: it has the file ${strange}. Use Valkey's default names, or remove it.`);
    if (isFromLaterRedis(latestFileIn(directory)?.file ?? '')) return refused(TOO_NEW);
    if (!server) return { obstacles: [], notes: [NO_ADMIN] };
    const connection = connectTo(server);
    try {
      return await askOldServer(connection, scouting, signal);
    } catch (error) {
      const fix =
        'Name a Secret with its password in bootstrap.adopt.secretName. It has to allow CONFIG, and need no TLS.';
      return refused(`Its server cannot be asked: ${messageOf(error).replace(/\.$/, '')}. ${fix}`);
    } finally {
      connection.close();
    }
  },
};
