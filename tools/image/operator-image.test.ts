import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { nodeRuntimeFiles } from '../lab/images/local-node.ts';
import { blobPath, ImageStore } from './oci.ts';
import { buildOperatorImage, type OperatorImage, RUN_CONFIG } from './operator-image.ts';

const output = (file: string, ...args: string[]): string => execFileSync(file, args, { encoding: 'utf8' }).trim();

it('runs as the Dockerfile says', () => {
  const [User, Entrypoint, Cmd] = ['USER', 'ENTRYPOINT', 'CMD'].map(
    (word) => new RegExp(`^${word} (.*)`, 'm').exec(readFileSync('Dockerfile', 'utf8'))[1],
  );
  expect({ User, Entrypoint: JSON.parse(Entrypoint), Cmd: JSON.parse(Cmd) }).toEqual(RUN_CONFIG);
});

describe.skipIf(process.platform !== 'linux')('the operator image', () => {
  let folder: string;
  let store: ImageStore;
  let image: OperatorImage;

  async function build(into: ImageStore, greeting: string): Promise<OperatorImage> {
    for (const program of ['operator', 'agent', 'courier', 'check']) {
      mkdirSync(join(folder, 'src', program), { recursive: true });
      const source = `const text: string = '${greeting} ${program}'; console.log(text);`;
      writeFileSync(join(folder, 'src', program, 'main.ts'), source);
    }
    return buildOperatorImage(into, { sourceRoot: folder, architecture: 'amd64', runtime: await nodeRuntimeFiles() });
  }

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'operator-image-'));
    store = new ImageStore(join(folder, 'store'));
    image = await build(store, 'hello');
  }, 60_000);
  afterAll(() => rmSync(folder, { recursive: true }));

  it('runs the agent from any folder, and lets any user read every file', () => {
    for (const layer of image.layers) {
      const listing = output('tar', '-xvvf', join(store.folder, blobPath(layer)), '-C', folder).split('\n');
      expect(listing.filter((entry) => !/^.rwxr-xr-x 0\/0 /.test(entry))).toEqual([]);
    }
    const tree = (path: string): string => join(folder, 'baton', path);
    const said = output(tree('lib/ld.so'), '--library-path', tree('lib'), tree('node'), tree('agent.cjs'));
    expect(said).toBe('hello agent');
  });

  it('is the same when built again from nothing', async () => {
    expect(await build(new ImageStore(join(folder, 'other-store')), 'hello')).toEqual(image);
  });

  it('gets a new tag from changed source, and sends a holder of the old image only the bundles', async () => {
    const changed = await build(store, 'goodbye');
    expect(changed.tag).not.toBe(image.tag);
    const archive = join(folder, 'image.tar');
    await store.writeArchive(archive, [changed], new Set(image.layers.map(({ digest }) => digest)));
    const blobs = [changed.manifest, changed.config, ...changed.layers.slice(1)].map(blobPath);
    expect(output('tar', '-tf', archive).split('\n')).toEqual([
      'blobs',
      'blobs/sha256',
      'oci-layout',
      'index.json',
      ...blobs,
    ]);
  });
});
