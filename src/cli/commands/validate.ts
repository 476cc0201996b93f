import type { FileFlags } from '../flags.ts';
import { isError } from '../manifests/finding.ts';
import { inOrder, printFindings } from '../manifests/report.ts';
import { readSources } from '../manifests/sources.ts';
import { validateSources } from '../manifests/validation.ts';
import { printDocument } from '../output/document.ts';
import { print } from '../output/streams.ts';

export async function validate({ filename, recursive, output }: FileFlags): Promise<void> {
  const { manifests, findings } = validateSources(await readSources(filename, recursive));
  const valid = !findings.some(isError);
  const objects = manifests.flatMap(({ object, file, tree: { line } }) => {
    if (!object) return [];
    const { name, namespace } = object.metadata;
    return [{ kind: object.kind, name, namespace, file, line }];
  });
  if (!valid) process.exitCode = 1;
  if (output === 'json' || output === 'yaml')
    return printDocument({ valid, objects, findings: inOrder(findings) }, output);
  printFindings(findings);
  if (valid) for (const { kind, name } of objects) print(`${kind} ${name} is valid`);
}
