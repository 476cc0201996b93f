// Runs a client module, given by its path, in a node's network.
import { pathToFileURL } from 'node:url';
import { runJob } from '../../src/check/job.ts';

await runJob((path) => import(pathToFileURL(path).href));
