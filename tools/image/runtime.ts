/** The programs in the operator's image, from conda-forge's builds. It takes nothing from this machine, so any can build it. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { cachedFolder } from '../lab/programs/cache.ts';
import { installConda } from '../lab/programs/conda.ts';
import type { Progress } from '../lab/progress.ts';

const ARCHITECTURES = {
  amd64: { platform: 'linux-64', triple: 'x86_64', loader: 'ld-linux-x86-64.so.2' },
  arm64: { platform: 'linux-aarch64', triple: 'aarch64', loader: 'ld-linux-aarch64.so.1' },
};
export type Architecture = keyof typeof ARCHITECTURES;

export const isArchitecture = (name: string): name is Architecture => Object.hasOwn(ARCHITECTURES, name);

const PACKAGES = ['nodejs=24.16.0', 'tini=0.19.0'];
const GLIBC = '2.34';

const LIBRARIES = [
  ['libnode', 'libuv', 'libcares', 'libnghttp2', 'libsqlite3', 'libcrypto', 'libssl', 'libstdc++', 'libgcc_s'],
  ['libz', 'libzstd', 'libbrotlicommon', 'libbrotlidec', 'libbrotlienc', 'libicudata', 'libicui18n', 'libicuuc'],
].flat();
const C_LIBRARIES = ['libc', 'libdl', 'libm', 'libpthread', 'libresolv', 'librt'];

function librariesIn(folder: string, names: string[]): [string, string][] {
  const files = readdirSync(folder).filter((file) => /\.so\.\d+$/.test(file));
  return names.map((name) => {
    const file = files.find((one) => one.startsWith(`${name}.so.`));
    if (!file) throw new Error(`${folder} has no ${name}. Correct the list in tools/image/runtime.ts.`);
    return [`/baton/lib/${file}`, join(folder, file)];
  });
}

/** Each file by its path in the image. With its own loader, that Node runs in any other image too. */
export async function runtimeFiles(architecture: Architecture, progress: Progress): Promise<Record<string, string>> {
  const { platform, triple, loader } = ARCHITECTURES[architecture];
  const specs = [...PACKAGES, `sysroot_${platform}=${GLIBC}`];
  const options = ['--platform', platform, '--relocate-prefix', '/baton'];
  const install = (draft: string): Promise<void> => installConda(specs, join(draft, 'env'), progress, options);
  const root = join(await cachedFolder('runtime', [specs, options], install), 'env');
  const glibc = join(root, `${triple}-conda-linux-gnu`, 'sysroot', 'lib64');
  return {
    '/baton/node': join(root, 'bin', 'node'),
    '/baton/init': join(root, 'bin', 'tini'),
    '/baton/lib/ld.so': join(glibc, loader),
    ...Object.fromEntries([...librariesIn(join(root, 'lib'), LIBRARIES), ...librariesIn(glibc, C_LIBRARIES)]),
  };
}
