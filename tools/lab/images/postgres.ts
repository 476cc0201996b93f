import { type ImageRecipe, shellPackages, standardPath, unpinned } from './recipe.ts';

const home = (major: number): string => `/usr/lib/postgresql/${major}`;
const basePackages = { ...shellPackages, ...unpinned('libc-bin', 'libnss-wrapper', 'tar', 'tzdata', 'zstd') };

function official(major: number, minor: number): Omit<ImageRecipe, 'packages'> {
  return {
    name: `docker.io/library/postgres:${major}.${minor}-bookworm`,
    user: { name: 'postgres', id: 999, home: '/var/lib/postgresql' },
    userFolders: { '/run/postgresql': 0o3777, '/var/lib/postgresql': 0o1777, '/var/lib/postgresql/data': 0o1777 },
    links: { '/etc/localtime': '/usr/share/zoneinfo/Etc/UTC' },
    run: {
      Env: [
        `${standardPath}:${home(major)}/bin`,
        'LANG=C.UTF-8',
        `PG_MAJOR=${major}`,
        'PGDATA=/var/lib/postgresql/data',
      ],
      Cmd: ['postgres'],
      StopSignal: 'SIGINT',
    },
  };
}

export const postgres15Image: ImageRecipe = {
  ...official(15, 20),
  packages: { 'postgresql-15': '15.20', 'postgresql-client-15': '15.20', ...basePackages },
  // The JIT compiler would double the image. Without it PostgreSQL interprets every query.
  without: ['libllvm14'],
  remove: [`${home(15)}/lib/bitcode`, `${home(15)}/lib/llvmjit.so`],
};

const programs = [
  'initdb',
  'pg_basebackup',
  'pg_controldata',
  'pg_ctl',
  'pg_dump',
  'pg_isready',
  'pg_restore',
  'pg_rewind',
  'pg_waldump',
  'pgbench',
  'postgres',
  'psql',
];
const modules = ['dict_snowball', 'libpqwalreceiver', 'pg_stat_statements', 'pgoutput', 'plpgsql'];

export const postgres18Image: ImageRecipe = {
  ...official(18, 6),
  packages: basePackages,
  conda: {
    spec: 'postgresql=18.6',
    prefix: home(18),
    binaries: [...programs.map((name) => `bin/${name}`), ...modules.map((name) => `lib/${name}.so`)],
    data: ['share'],
  },
  remove: ['doc', 'icu', 'info', 'locale', 'man', 'terminfo'].map((name) => `${home(18)}/share/${name}`),
};
