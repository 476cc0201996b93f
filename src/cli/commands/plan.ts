import { openApi } from '../api.ts';
import type { FileFlags } from '../flags.ts';
import { planLines } from '../forecast/display.ts';
import { plansFor } from '../forecast/plans.ts';
import { isError } from '../manifests/finding.ts';
import { readObjects } from '../manifests/objects.ts';
import { inOrder, printFindings } from '../manifests/report.ts';
import { readSources } from '../manifests/sources.ts';
import { isSound, repetitions } from '../manifests/validation.ts';
import { printDocument } from '../output/document.ts';
import { print } from '../output/streams.ts';

export async function plan(flags: FileFlags): Promise<void> {
  const { filename, recursive, output } = flags;
  const reading = readObjects(await readSources(filename, recursive));
  const planned = reading.findings.some(isError)
    ? { plans: [], findings: [] }
    : await plansFor(await openApi(flags), reading.manifests.filter(isSound));
  const { plans } = planned;
  const findings = [...reading.findings, ...repetitions(reading.manifests), ...planned.findings];
  if (findings.some(isError)) process.exitCode = 1;
  if (output === 'json' || output === 'yaml') return printDocument({ plans, findings: inOrder(findings) }, output);
  plans.forEach((one, index) => print(...(index > 0 ? [''] : []), ...planLines(one)));
  printFindings(findings);
}
