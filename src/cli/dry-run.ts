/** A verb's `--dry-run`: the operator's verdict, and then the same forecast as `plan` makes. */
import type { Operation } from '../api/operation.ts';
import { unlessForbidden } from './api.ts';
import type { Api } from './api.ts';
import { CliError } from './errors.ts';
import type { SubmitFlags } from './flags.ts';
import { forecastLines } from './forecast/display.ts';
import { forecast } from './forecast/forecast.ts';
import type { Forecast } from './forecast/forecast.ts';
import { loadPresent, rootNameOf } from './forecast/present.ts';
import { loadLive } from './live.ts';
import type { Live } from './live.ts';
import { print, warn } from './output/streams.ts';
import { paragraph } from './output/text.ts';
import { describeReview, reviewNow, supersessionBy } from './preview.ts';
import { printDryRun } from './submit.ts';
import type { Target } from './target.ts';

async function forecastOf(api: Api, draft: Operation, target: Target): Promise<Forecast> {
  const present = await loadPresent(api, await rootNameOf(api, target));
  const result = forecast({ ...present, objects: [...present.engines, ...present.objects] }, [draft]);
  return { ...result, notes: [...present.notes, ...result.notes] };
}

function verdictLines(draft: Operation, live: Live): string[] {
  const superseded = supersessionBy(draft, live);
  const verdict = live.blindness ? undefined : reviewNow(draft, live);
  if (superseded) return [`It would supersede ${superseded}`];
  return verdict ? describeReview(draft, verdict) : [];
}

/** The draft is the manifest as the API server would store it. */
export async function dryRun(
  api: Api,
  { manifest, draft }: Record<'manifest' | 'draft', Operation>,
  target: Target,
  flags: SubmitFlags,
): Promise<void> {
  const live = await loadLive(api, target);
  const lines = verdictLines(draft, live).flatMap(paragraph);
  // A failover turns on where each log ends, and an RbdMirror on Ceph, which no forecast knows.
  const course =
    draft.spec.failover || target.mirror || live.unlisted.length > 0
      ? undefined
      : await unlessForbidden(forecastOf(api, draft, target));
  const [failure] = course?.failures ?? [];
  if (failure) throw new CliError(failure.message);
  printDryRun(manifest, flags);
  if (course) lines.push('', ...forecastLines(course));
  else if (live.blindness) lines.push(...paragraph(`Only the API server checked it, because ${live.blindness}.`));
  for (const line of lines) (flags.output ? warn : print)(line);
}
