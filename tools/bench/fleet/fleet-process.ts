// Runs one fleet in the control plane's network, where the pods' addresses can be made local. Prints its figures in JSON.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { stateDirectory } from '../../lab/paths.ts';
import { api } from '../../testbed/api.ts';
import { Agents } from './agents.ts';
import { measureBaton } from './baton.ts';
import { createNamespaces } from './namespaces.ts';
import { Nodes } from './nodes.ts';
import { measureStatefulSets } from './stateful-sets.ts';

const [contender, size] = process.argv.slice(2);
const directory = join(stateDirectory, 'fleet');
mkdirSync(directory);
await createNamespaces(Number(size));
const nodes = new Nodes(api(), new Agents(directory));
const figures =
  contender === 'Baton' ? measureBaton(Number(size), nodes, directory) : measureStatefulSets(Number(size));
process.stdout.write(JSON.stringify(await figures), () => process.exit());
