import { randomBytes } from 'node:crypto';
import { operations } from '../../api/operation.ts';
import type { Operation, VerbName } from '../../api/operation.ts';
import { openApi } from '../api.ts';
import type { Api } from '../api.ts';
import { confirm } from '../confirm.ts';
import { CliError } from '../errors.ts';
import { loadLive } from '../live.ts';
import { print, warn } from '../output/streams.ts';
import { printable, screenWidth, wrap } from '../output/text.ts';
import { describeReview, positionsOf, reviewNow } from '../preview.ts';
import { printDryRun, store, submit } from '../submit.ts';
import { fullName, isMemberNumber, loadTarget, membersOf, onlySet, parseTarget } from '../target.ts';
import type { Target, TargetName } from '../target.ts';
import { commandName, VERBS } from '../verbs.ts';
import type { VerbFlags } from '../verbs.ts';
import { followOperation } from './follow.ts';

const paragraph = (text: string): string[] => wrap(printable(text), screenWidth());

function manifestOf(
  verb: VerbName,
  { kind, name }: TargetName,
  flags: VerbFlags,
  member: (name: string) => string,
): Operation {
  return {
    apiVersion: operations.apiVersion,
    kind: operations.kind,
    metadata: { name: `${name}-${commandName(verb)}-${randomBytes(3).toString('hex')}`, namespace: flags.namespace },
    spec: {
      target: kind === 'Cluster' ? { name } : { kind, name },
      [verb]: VERBS[verb].fields(flags, member),
      timeoutSeconds: flags.timeout,
      ttlSecondsAfterFinished: flags.ttl,
    },
  };
}

function asWritten(member: string): string {
  if (isMemberNumber(member)) throw new CliError(`without a cluster, member ${member} needs its whole name`);
  return member;
}

async function rehearse(api: Api, manifest: Operation, target: Target, flags: VerbFlags): Promise<void> {
  const [draft, live] = await Promise.all([store(api, operations, manifest, true), loadLive(api, target)]);
  const lines = live.blindness
    ? [`Only the API server checked it, because ${live.blindness}.`]
    : describeReview(reviewNow(draft, live));
  printDryRun(manifest, flags);
  for (const line of lines.flatMap(paragraph)) (flags.output ? warn : print)(line);
}

/** Shows what is at stake and asks. The answer holds for the epoch that was shown, and for no later one. */
async function consentTo(api: Api, manifest: Operation, target: Target, flags: VerbFlags): Promise<Operation> {
  const [draft, live] = await Promise.all([store(api, operations, manifest, true), loadLive(api, target)]);
  const verdict = live.blindness ? undefined : reviewNow(draft, live);
  const risk = verdict && 'intent' in verdict ? verdict.intent.risk : undefined;
  const say = (text: string): void => paragraph(text).forEach(warn);
  const { failover, rebuild } = manifest.spec;
  if (!failover) {
    say(risk ?? `The volumes of ${rebuild?.member} are deleted, and its data is copied anew.`);
    if (!flags.yes) await confirm(`Rebuild ${rebuild?.member}?`);
    return manifest;
  }
  const set =
    target.sets.find((one) => membersOf(one).includes(failover.candidate ?? '')) ?? onlySet(target, failover.component);
  const expectedEpoch = failover.expectedEpoch ?? set.status?.record?.epoch ?? set.status?.roster?.serial;
  if (verdict) {
    positionsOf(membersOf(set), live).forEach(warn);
    warn('');
    say(risk ?? 'As things stand no acknowledged write is lost. One may be, if another member fails meanwhile.');
  } else {
    say(
      `Acknowledged writes may be lost, and the old leader may go on writing. How many is unknown, because ${live.blindness}.`,
    );
  }
  if (!flags.yes) await confirm(`Fail over ${target.name} from epoch ${expectedEpoch ?? 0}?`);
  return { ...manifest, spec: { ...manifest.spec, failover: { ...failover, expectedEpoch } } };
}

export async function operate(verb: VerbName, text: string, flags: VerbFlags): Promise<void> {
  const name = parseTarget(text);
  if (flags.dryRun === 'client') return printDryRun(manifestOf(verb, name, flags, asWritten), flags);
  const api = await openApi(flags);
  const target = await loadTarget(api, name);
  const [component, ...others] = [flags.component ?? []].flat();
  const manifest = manifestOf(verb, name, flags, (member) =>
    fullName(target, others.length > 0 ? undefined : component, member),
  );
  if (flags.dryRun) return rehearse(api, manifest, target, flags);
  const isRisky = verb === 'rebuild' || flags.acceptDataLoss;
  const created = await submit(
    api,
    operations,
    isRisky ? await consentTo(api, manifest, target, flags) : manifest,
    flags,
  );
  if (flags.wait) await followOperation(api, created, flags);
}
