import type { Adoption } from '../../api/bootstrap.ts';
import { hasBegun } from '../../api/bootstrap.ts';
import { clusters } from '../../api/cluster.ts';
import type { MemberSet } from '../../api/member-set.ts';
import { memberSets } from '../../api/member-set.ts';
import { ANNOTATION, LABEL } from '../../api/names.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { faultOf } from '../../control/conditions.ts';
import type { Kind } from '../../kube/kinds.ts';
import { claims, services, statefulSets } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { describeAdoption } from '../adoption-plan.ts';
import type { Api } from '../api.ts';
import { openApi, unlessForbidden } from '../api.ts';
import { confirm } from '../confirm.ts';
import { CliError } from '../errors.ts';
import type { SubmitFlags } from '../flags.ts';
import { commandLine } from '../invocation.ts';
import { printDocument } from '../output/document.ts';
import { print, warn } from '../output/streams.ts';
import type { Progress } from '../progress/progress.ts';
import { track } from '../progress/track.ts';
import type { TargetName } from '../target.ts';
import { loadTarget, parseTarget } from '../target.ts';

const DEFAULT_WAIT_SECONDS = 3600;
const POLL_MS = 250;
/** For an operator to make the set of a Cluster that was applied a moment ago. */
const SET_APPEARS_MS = 15_000;

const KINDS: Record<NonNullable<Adoption['unlabelled']>[number]['kind'], Kind> = {
  StatefulSet: statefulSets,
  PersistentVolumeClaim: claims,
  Service: services,
};

async function refuseStatefulSet({ client, namespace }: Api, { kind, name }: TargetName): Promise<void> {
  if (kind !== 'Cluster' || (await client.get(clusters, { namespace, name }))) return;
  if (!(await unlessForbidden(client.get(statefulSets, { namespace, name })))) return;
  throw new CliError(
    `${name} is a StatefulSet. Apply a Cluster with "bootstrap: {adopt: {statefulSet: ${name}}}", and name that. It changes nothing until you consent`,
  );
}

async function findSet(api: Api, name: TargetName): Promise<MemberSet> {
  await refuseStatefulSet(api, name);
  for (const deadline = systemClock.now() + SET_APPEARS_MS; ; await sleep(systemClock, POLL_MS)) {
    const { cluster, sets } = await loadTarget(api, name);
    const set = sets.find(({ spec, status }) => spec.bootstrap?.adopt ?? status?.adoption);
    const refusal = cluster && faultOf(cluster, 'UpToDate');
    const isCurrent = !cluster || cluster.status?.observedGeneration === cluster.metadata.generation;
    if (isCurrent && refusal && ['InvalidSpec', 'Blocked'].includes(refusal.reason) && !hasBegun(set?.status?.adoption))
      throw new CliError(`Baton refuses ${name.name}: ${refusal.message}`);
    if (!set && !cluster?.spec.bootstrap?.adopt)
      throw new CliError(`${name.name} has no bootstrap.adopt, so it adopts nothing`);
    if (set && !set.status?.adoption && (set.status?.record ?? set.status?.roster))
      throw new CliError(`${name.name} has a dataset already, so its bootstrap.adopt is ignored`);
    if (set?.status?.adoption && isCurrent && refusal?.reason !== 'Applying') return set;
    if (systemClock.now() > deadline)
      throw new CliError(`${name.name} has not been looked at: check that Baton's operator runs`);
  }
}

/** Gives the value that status will answer. */
async function askForNewCheck({ client, namespace }: Api, { kind, name }: TargetName): Promise<string | undefined> {
  const asked = new Date().toISOString();
  const patch = { metadata: { annotations: { [ANNOTATION.checkAgain]: asked } } };
  if (
    await unlessForbidden(
      client.patch<KubeObject>(kind === 'Cluster' ? clusters : memberSets, { namespace, name }, patch),
    )
  )
    return asked;
  warn(`Note: this is from an earlier check, because you may not edit ${name}.`);
  return undefined;
}

export async function adopt(text: string, flags: SubmitFlags & { yes?: boolean }): Promise<void> {
  const target = parseTarget(text);
  const api = await openApi(flags);
  const watch = commandLine(['status', text, '--watch'], flags);
  const until = async (
    from: MemberSet,
    outcomeOf: (set: MemberSet) => Progress['outcome'],
    isAside: boolean,
  ): Promise<MemberSet | undefined> => {
    const progressOf = (set: MemberSet): Progress => {
      const { phase = 'Checking', message } = set.status?.adoption ?? {};
      const outcome = outcomeOf(set);
      const isVerdict = phase === 'Refused' || phase === 'AwaitingConsent';
      const said = isVerdict ? undefined : phase === 'Done' ? faultOf(set, 'Ready')?.message : message;
      return {
        title: `adopt ${target.name}`,
        phase: isVerdict && !outcome ? 'Checking' : phase,
        outcome,
        message: said,
        members: [],
      };
    };
    const patienceMs = (flags.timeout ?? DEFAULT_WAIT_SECONDS) * 1000;
    const { object, end } = await track(api, { kind: memberSets, object: from, progressOf, patienceMs, isAside });
    if (end === 'timedOut')
      throw new CliError(
        `${target.name} is not done in time, and says: ${object.status?.adoption?.message} To watch: ${watch}`,
      );
    if (end === 'interrupted') warn(`Detached. To watch: ${watch}`);
    return end === 'ended' ? object : undefined;
  };

  const found = await findSet(api, target);
  const asked = hasBegun(found.status?.adoption) ? undefined : await askForNewCheck(api, target);
  // Times in this form sort as text, and somebody else may ask meanwhile.
  const isJudged = ({ status: { adoption: seen } = {} }: MemberSet): boolean =>
    hasBegun(seen) || (seen?.phase !== 'Checking' && (seen?.checkedFor ?? '') >= (asked ?? ''));
  const set = isJudged(found) ? found : await until(found, (seen) => (isJudged(seen) ? 'succeeded' : undefined), true);
  const adoption = set?.status?.adoption;
  if (!set || !adoption) return;
  if (flags.output === 'json' || flags.output === 'yaml') printDocument(adoption, flags.output);
  else print(...describeAdoption(adoption, target.name));
  if (adoption.phase === 'Refused')
    throw new CliError(`${target.name} cannot adopt until the obstacles are gone. Nothing was changed`);
  if (flags.dryRun || adoption.phase === 'Done') return;

  const { unlabelled = [] } = adoption;
  if (unlabelled.length > 0 && !flags.yes) await confirm(`Let ${target.name} take these over?`);
  for (const { kind, name } of unlabelled)
    await api.client.patch(
      KINDS[kind],
      { namespace: api.namespace, name },
      { metadata: { labels: { [LABEL.adopt]: target.name } } },
    );
  if (!flags.wait) return;
  const outcomeOf = (seen: MemberSet): Progress['outcome'] => {
    const phase = seen.status?.adoption?.phase;
    return phase === 'Refused' ? 'failed' : phase === 'Done' && !faultOf(seen, 'Ready') ? 'succeeded' : undefined;
  };
  const ended = (await until(set, outcomeOf, flags.output !== undefined))?.status?.adoption;
  if (ended?.phase === 'Refused') throw new CliError(ended.message);
}
