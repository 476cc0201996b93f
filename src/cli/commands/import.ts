import type { FileFlags } from '../flags.ts';
import { convertSources } from '../import/conversion.ts';
import { isError } from '../manifests/finding.ts';
import { inOrder, lineOf } from '../manifests/report.ts';
import { readSources } from '../manifests/sources.ts';
import { printDocument } from '../output/document.ts';
import { print, warn } from '../output/streams.ts';

export async function importManifests({
  filename,
  recursive,
  strict,
}: FileFlags & { strict?: boolean }): Promise<void> {
  const { objects, findings } = convertSources(await readSources(filename, recursive));
  for (const finding of inOrder(findings)) warn(lineOf(finding));
  const isRefused = strict && findings.some(({ severity }) => severity !== 'note');
  if (isRefused || findings.some(isError)) process.exitCode = 1;
  for (const object of isRefused ? [] : objects) {
    print('---');
    printDocument(object, 'yaml');
  }
}
