import { postgresEngine } from '../../../src/engines/postgres/definition.ts';
import type { ImageRecipe } from './debian-image.ts';

export const postgresImages: ImageRecipe[] = postgresEngine.spec.versions.map(({ version, image }) => {
  const major = Number.parseInt(version, 10);
  const home = `/usr/lib/postgresql/${major}`;
  return {
    name: image,
    packages: {
      [`postgresql-${major}`]: version,
      [`postgresql-client-${major}`]: version,
      ...Object.fromEntries(
        ['bash', 'coreutils', 'dash', 'grep', 'libc-bin', 'sed', 'tzdata'].map((name) => [name, null]),
      ),
    },
    // The JIT compiler would double the image. Without it PostgreSQL interprets every query.
    without: ['libllvm14'],
    remove: [`${home}/lib/bitcode`, `${home}/lib/llvmjit.so`],
    user: { name: 'postgres', id: 999, home: '/var/lib/postgresql' },
    userFolders: { '/run/postgresql': 0o3777, '/var/lib/postgresql': 0o1777, '/var/lib/postgresql/data': 0o1777 },
    links: { '/etc/localtime': '/usr/share/zoneinfo/Etc/UTC' },
    run: {
      Env: [
        `PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:${home}/bin`,
        'LANG=C.UTF-8',
        `PG_MAJOR=${major}`,
        'PGDATA=/var/lib/postgresql/data',
      ],
      Cmd: ['postgres'],
      StopSignal: 'SIGINT',
    },
  };
});
