import type { ImageRecipe } from './recipe.ts';

const version = '2.9.10';

export const natsImage: ImageRecipe = {
  name: `docker.io/library/nats:${version}`,
  packages: { 'nats-server': version },
  links: { '/nats-server': '/usr/sbin/nats-server' },
  run: { Cmd: ['/nats-server'] },
};
