import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Progress } from '../lab/progress.ts';
import type { Descriptor, ImageStore } from './oci.ts';
import { blobPath } from './oci.ts';
import type { OperatorImage } from './operator-image.ts';
import { logIn } from './registry-login.ts';

const REQUEST_MS = 15 * 60_000;

const describe = (mediaType: string, bytes: Buffer): Descriptor => ({
  mediaType,
  digest: `sha256:${createHash('sha256').update(bytes).digest('hex')}`,
  size: bytes.length,
});

/** One repository, through the OCI distribution API. */
class Repository {
  readonly #url: string;
  readonly #login: Record<string, string>;

  constructor(url: string, login: Record<string, string>) {
    this.#url = url;
    this.#login = login;
  }

  async putBlob(mediaType: string, bytes: Buffer): Promise<Descriptor> {
    const blob = describe(mediaType, bytes);
    if ((await this.#send('HEAD', `blobs/${blob.digest}`)).ok) return blob;
    const upload = new URL((await this.#send('POST', 'blobs/uploads/')).headers.get('location') ?? '', this.#url);
    upload.searchParams.set('digest', blob.digest);
    await this.#send('PUT', upload.href, 'application/octet-stream', bytes);
    return blob;
  }

  async putManifest(mediaType: string, fields: object, tag?: string): Promise<Descriptor> {
    const bytes = Buffer.from(JSON.stringify({ schemaVersion: 2, mediaType, ...fields }));
    const manifest = describe(mediaType, bytes);
    await this.#send('PUT', `manifests/${tag ?? manifest.digest}`, mediaType, bytes);
    return manifest;
  }

  async #send(method: string, path: string, type?: string, body?: Buffer): Promise<Response> {
    const url = new URL(path, this.#url);
    // An upload may be sent on to a storage service, which must not get the login.
    const headers = {
      ...(url.origin === new URL(this.#url).origin && this.#login),
      ...(type && { 'content-type': type }),
    };
    const response = await fetch(url, { method, headers, body, signal: AbortSignal.timeout(REQUEST_MS) });
    if (response.ok || method === 'HEAD') return response;
    const hint = [401, 403].includes(response.status) ? ` Run \`docker login ${new URL(this.#url).host}\`.` : '';
    throw new Error(
      `The registry refused the push with ${response.status}: ${(await response.text()).trim().slice(0, 300)}.${hint}`,
    );
  }
}

/** `target` is HOST/PATH:TAG, after http:// for a registry without TLS. Gives the name to pull it by. */
export async function push(
  store: ImageStore,
  images: OperatorImage[],
  target: string,
  progress: Progress,
): Promise<string> {
  const [, plain, host = '', path = '', tag] =
    /^(http:\/\/)?([^/]+)\/([a-z0-9][-\w./]*):(\w[-\w.]*)$/.exec(target) ?? [];
  if (!tag) throw new Error(`Cannot push to "${target}". Write it as in registry.example.com/team/baton:0.1.0.`);
  const origin = `${plain ?? 'https://'}${host === 'docker.io' ? 'registry-1.docker.io' : host}`;
  const read = (blob: Descriptor): Promise<Buffer> => readFile(join(store.folder, blobPath(blob)));
  const manifests = [];
  let repository: Repository | undefined;
  for (const { architecture, config, layers, manifest } of images) {
    progress(`Compressing the image for ${architecture}, and pushing it to ${host}`);
    const packed = await Promise.all(
      layers.map(async (layer) => [`${layer.mediaType}+gzip`, await promisify(gzip)(await read(layer))] as const),
    );
    // A token lasts only minutes.
    const login = await logIn(origin, host, path).catch((error: Error) => {
      throw error.cause instanceof Error ? new Error(`Cannot reach ${origin}: ${error.cause.message}`) : error;
    });
    const into = (repository = new Repository(`${origin}/v2/${path}/`, login));
    const fields = {
      config: await into.putBlob(config.mediaType, await read(config)),
      layers: await Promise.all(packed.map(([mediaType, bytes]) => into.putBlob(mediaType, bytes))),
    };
    manifests.push({
      ...(await into.putManifest(manifest.mediaType, fields)),
      platform: { os: 'linux', architecture },
    });
  }
  await repository?.putManifest('application/vnd.oci.image.index.v1+json', { manifests }, tag);
  return `${host}/${path}:${tag}`;
}
