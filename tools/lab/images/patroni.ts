import { postgres15Image } from './postgres.ts';
import { type ImageRecipe, unpinned } from './recipe.ts';

const version = '3.0.2';
const modules = 'cdiff click dateutil pkg-resources prettytable psutil psycopg2 six urllib3 wcwidth yaml'.split(' ');

/** The peer in benchmarks, on the same PostgreSQL. */
export const patroniImage: ImageRecipe = {
  ...postgres15Image,
  name: `baton.local/patroni:${version}`,
  packages: {
    ...postgres15Image.packages,
    patroni: version,
    ...unpinned('python3-minimal', 'python3.11-minimal', 'libpython3.11-stdlib'),
    ...unpinned(...modules.map((name) => `python3-${name}`)),
  },
};
