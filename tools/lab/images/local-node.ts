import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';

/** glibc before 2.34 loads these on the first name lookup, so `ldd` does not list them. */
const resolverLibraries = ['libnss_dns.so.2', 'libnss_files.so.2', 'libresolv.so.2'];

/** This Node with its loader and libraries, by path in the image, so that it runs in any image and from any folder. */
export async function nodeRuntimeFiles(): Promise<Record<string, string>> {
  const { stdout } = await promisify(execFile)('ldd', [process.execPath]);
  const files: Record<string, string> = { '/baton/node': process.execPath };
  for (const [, name = '', source = name] of stdout.matchAll(/^\s*(\S+)(?: => (\S+))? \(0x/gm)) {
    if (!source.startsWith('/')) continue;
    files[`/baton/lib/${basename(name).startsWith('ld-') ? 'ld.so' : basename(name)}`] = source;
  }
  const libc = files['/baton/lib/libc.so.6'];
  if (!libc || !files['/baton/lib/ld.so']) {
    throw new Error(
      `${process.execPath} is not linked to glibc. Build the image with an official Linux build of Node.`,
    );
  }
  for (const name of resolverLibraries) {
    const source = join(dirname(libc), name);
    if (existsSync(source)) files[`/baton/lib/${name}`] = source;
  }
  return files;
}
