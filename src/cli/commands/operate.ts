import { randomBytes } from 'node:crypto';
import { operations } from '../../api/operation.ts';
import type { Operation, VerbName } from '../../api/operation.ts';
import { Failure } from '../../operations/failure.ts';
import { openApi } from '../api.ts';
import { consentTo } from '../consent.ts';
import { CliError } from '../errors.ts';
import { refuseEditOfTracked } from '../gitops.ts';
import { withFlags } from '../output/flag-names.ts';
import { warn } from '../output/streams.ts';
import { precheck } from '../precheck.ts';
import type { Outlook } from '../precheck.ts';
import { durabilityChangeBy, supersessionBy } from '../preview.ts';
import { printDryRun, store, submit } from '../submit.ts';
import { fullName, isMemberNumber, loadTarget, mainSet, onlySet, parseTarget } from '../target.ts';
import type { Target, TargetName } from '../target.ts';
import { commandName, VERBS } from '../verbs.ts';
import type { VerbFlags } from '../verbs.ts';
import { followOperation } from './follow.ts';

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

function warningsOn(draft: Operation, target: Target, outlook: Outlook | undefined, isFollowed: boolean): string[] {
  const superseded = outlook && supersessionBy(draft, outlook.live);
  const doubt = !isFollowed && outlook?.verdict instanceof Failure ? outlook.verdict.message : undefined;
  return [
    doubt && `it may fail: ${withFlags(doubt)}`,
    superseded && `it supersedes ${superseded}`,
    durabilityChangeBy(draft, target),
  ].filter((warning) => warning !== undefined);
}

export async function operate(verb: VerbName, text: string, flags: VerbFlags): Promise<void> {
  const name = parseTarget(text, VERBS[verb].only);
  if (name.kind === 'RbdMirror' && verb !== 'restart' && !VERBS[verb].only)
    throw new CliError(
      'an RbdMirror takes only restart, and demote, promote and resync for a failover. Edit its spec for the rest',
    );
  if (flags.dryRun === 'client') return printDryRun(manifestOf(verb, name, flags, asWritten), flags);
  const api = await openApi(flags);
  const target = await loadTarget(api, name);
  const [component, ...others] = [flags.component ?? []].flat();
  const setOf = ['switchover', 'failover', 'rebuild'].includes(verb) ? mainSet : onlySet;
  const manifest = manifestOf(verb, name, flags, (member) =>
    fullName(member, () => setOf(target, others.length > 0 ? undefined : component)),
  );
  const draft = await store(api, operations, manifest, true);
  const { editsSpec } = VERBS[verb];
  if (editsSpec && !flags.force) await refuseEditOfTracked(api, draft, target);
  if (flags.dryRun) return (await import('../dry-run.ts')).dryRun(api, { manifest, draft }, target, flags);
  const outlook = await precheck(api, draft, target);
  const isRisky =
    ['rebuild', 'resync'].includes(verb) || (!editsSpec && (flags.acceptDataLoss ?? flags.force) === true);
  for (const warning of warningsOn(draft, target, outlook, flags.wait && !isRisky)) warn(`Warning: ${warning}`);
  const agreed = isRisky ? await consentTo(manifest, target, outlook, flags.yes) : manifest;
  const created = await submit(api, operations, agreed, flags);
  if (flags.wait) await followOperation(api, created, flags);
}
