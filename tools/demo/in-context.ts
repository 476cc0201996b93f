import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { OPERATOR_NAME } from '../../src/api/names.ts';
import { digestOf } from '../../src/base/json.ts';
import type { Api } from '../../src/cli/api.ts';
import { openApi } from '../../src/cli/api.ts';
import { install } from '../../src/cli/commands/install.ts';
import { RemoteSubject } from '../../src/cli/remote-subject.ts';
import { restrictedNamespace } from '../../src/install/manifest.ts';
import { deployments, kindOf, nodes as nodeKind } from '../../src/kube/kinds.ts';
import { push } from '../image/push.ts';
import { isArchitecture } from '../image/runtime.ts';
import { imageStore, operatorImage } from '../lab/images/build.ts';
import type { Progress } from '../lab/progress.ts';
import type { Venue } from './venue.ts';

interface Place {
  context: string;
  registry: string | undefined;
}

const KIND_PREFIX = 'kind-';

/** Gives the name that the nodes know it by. */
async function provideImage({ client }: Api, { context, registry }: Place, say: Progress): Promise<string> {
  const found = new Set((await client.list(nodeKind)).map(({ status }) => status?.nodeInfo?.architecture ?? ''));
  const images = await Promise.all([...found].filter(isArchitecture).map((one) => operatorImage(say, one)));
  const [first] = images;
  if (!first) throw new Error(`${context} has no node that is amd64 or arm64.`);
  if (registry !== undefined)
    return push(imageStore(), images, `${registry}/baton:${digestOf(images.map(({ tag }) => tag))}`, say);
  const folder = mkdtempSync(join(tmpdir(), 'baton-image-'));
  try {
    const archive = join(folder, 'baton.tar');
    await imageStore().writeArchive(archive, [first], new Set());
    say('Loading the image into kind');
    execFileSync('kind', ['load', 'image-archive', archive, '--name', context.slice(KIND_PREFIX.length)], {
      stdio: 'inherit',
    });
    return first.name;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** It never replaces an operator that is there, and uses a namespace of its own. */
export async function inContext(place: Place, example: string, say: Progress): Promise<Venue> {
  const { context } = place;
  const api = await openApi({ context });
  const [present] = await api.client.list(deployments, { fieldSelector: `metadata.name=${OPERATOR_NAME}` });
  if (!present && place.registry === undefined && !context.startsWith(KIND_PREFIX))
    throw new Error(`${context} is not kind's, so its nodes need a registry to pull from. Add --registry HOST/PATH.`);
  const scratch = restrictedNamespace(`baton-demo-${crypto.randomUUID().slice(0, 4)}`);
  const namespace = scratch.metadata.name;
  return {
    async prepare() {
      if (present) say(`Using the operator that is in ${present.metadata.namespace}`);
      else await install({ context, image: await provideImage(api, place, say), wait: true });
      say(`Applying examples/postgres.yaml in namespace ${namespace}`);
      await api.client.create(kindOf(scratch), scratch);
      execFileSync('kubectl', ['apply', `--context=${context}`, `--namespace=${namespace}`, '-f', example]);
      const options = { engine: 'postgres', component: 'postgres', client: 'postgres' };
      return new RemoteSubject(api, { context }, { name: 'orders', namespace }, options);
    },
    async leave(keeps) {
      if (keeps) return console.log(`\nKept. Try: bin/baton ui --context ${context} -n ${namespace}`);
      say(`Removing the namespace ${namespace}. Baton stays, and docs/install.md says how to remove it`);
      await api.client.remove(kindOf(scratch), scratch.metadata);
    },
  };
}
