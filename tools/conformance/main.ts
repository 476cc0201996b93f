// `npm run conformance`. docs/conformance.md describes it.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { parse } from 'yaml';
import { z } from 'zod';
import { interruption, runMain } from '../entry.ts';
import { recipeSchema } from '../lab/images/recipe.ts';
import * as lab from '../lab/lab.ts';
import { bundledClient } from '../testbed/clients.ts';
import { trialInLab } from './trial.ts';

const USAGE = `Usage: npm run conformance -- ENGINE [--client FILE] [--image FILE]... [--version VERSION] [--keep]

  ENGINE      An Engine's YAML file, or the name of one that the lab installs, such as etcd
  --client    A module that writes an id and reads all ids, like those in src/check/clients
  --image     An image to load: an OCI or Docker archive, or a recipe in YAML
  --version   The version to run. The default is the Engine's
  --keep      Leave the Cluster and the lab up afterwards`;

const OPTIONS = {
  client: { type: 'string' },
  image: { type: 'string', multiple: true },
  version: { type: 'string' },
  keep: { type: 'boolean' },
  help: { type: 'boolean' },
} as const;

const engineHead = z.object({ kind: z.literal('Engine'), metadata: z.object({ name: z.string() }) });
const isYaml = (path: string): boolean => /\.ya?ml$/.test(path);
const say = lab.printProgress();

/** npm moves to the project's root, but a path should mean what it meant where it was typed. */
function existing(path: string): string {
  const file = resolve(process.env.INIT_CWD ?? '.', path);
  if (!existsSync(file)) throw new Error(`There is no file ${file}.`);
  return file;
}

function readYaml<T>(file: string, schema: z.ZodType<T>, what: string): T {
  const { data, error } = schema.safeParse(parse(readFileSync(file, 'utf8')));
  if (error) throw new Error(`${file} is not ${what}:\n${z.prettifyError(error)}`);
  return data;
}

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const [given] = positionals;
  if (values.help || given === undefined || positionals.length > 1) {
    console.log(USAGE);
    return values.help ? 0 : 2;
  }
  const manifest = isYaml(given) ? existing(given) : undefined;
  const engine = manifest ? readYaml(manifest, engineHead, 'one Engine').metadata.name : given;
  const client = values.client === undefined ? bundledClient(engine) : existing(values.client);
  if (!existsSync(client)) throw new Error(`Baton has no client for ${engine}. Name yours with --client.`);
  const images = (values.image ?? []).map(existing);
  const recipes = images.filter(isYaml).map((file) => readYaml(file, recipeSchema, "an image's recipe"));

  // A lab that was there before is its owner's to take down.
  const wasUp = lab.isUp();
  let trial: Awaited<ReturnType<typeof trialInLab>> | undefined;
  async function run(): Promise<boolean> {
    await lab.up({ recipes: [...lab.engineRecipes, ...recipes], progress: say });
    for (const archive of images.filter((file) => !isYaml(file))) await lab.loadArchive(archive);
    if (manifest) await lab.applyManifest(manifest);
    trial = await trialInLab(engine, { client, version: values.version });
    return trial.takeAll(say);
  }
  const interrupted = interruption();
  try {
    const conforms = await Promise.race([run(), interrupted]);
    say(conforms ? `${engine} conforms` : `${engine} does not conform. With --keep, its pods stay for you to look at`);
    return conforms ? 0 : 1;
  } finally {
    await trial?.database.stopWriters();
    if (values.keep) say(`Kept. See \`npm run lab -- run kubectl get bcl,pods\``);
    else if (wasUp) await trial?.database.removeWithData();
    else if (lab.whyLabCannotRun() === undefined) await lab.down();
  }
}

await runMain(main);
