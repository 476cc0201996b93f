import { type ImageRecipe, shellPackages } from './recipe.ts';

export const valkeyImage: ImageRecipe = {
  name: 'docker.io/valkey/valkey:9.1.0',
  packages: shellPackages,
  conda: { spec: 'valkey-server=9.1.0', prefix: '/usr/local', binaries: ['bin/valkey-server', 'bin/valkey-cli'] },
  user: { name: 'valkey', id: 999, home: '/data' },
  userFolders: { '/data': 0o755 },
  links: { '/usr/local/bin/valkey-check-aof': 'valkey-server', '/usr/local/bin/valkey-check-rdb': 'valkey-server' },
  run: { Cmd: ['valkey-server'] },
};
