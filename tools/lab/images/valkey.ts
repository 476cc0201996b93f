import { type ImageRecipe, shellPackages } from './recipe.ts';

export const valkeyImages = ['9.0.3', '9.1.0'].map((version): ImageRecipe => ({
  name: `docker.io/valkey/valkey:${version}`,
  packages: shellPackages,
  conda: { spec: `valkey-server=${version}`, prefix: '/usr/local', binaries: ['bin/valkey-server', 'bin/valkey-cli'] },
  user: { name: 'valkey', id: 999, home: '/data' },
  userFolders: { '/data': 0o755 },
  links: { '/usr/local/bin/valkey-check-aof': 'valkey-server', '/usr/local/bin/valkey-check-rdb': 'valkey-server' },
  run: { Cmd: ['valkey-server'] },
}));
