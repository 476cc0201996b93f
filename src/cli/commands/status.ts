import { once } from 'node:events';
import { clusters } from '../../api/cluster.ts';
import { operations } from '../../api/operation.ts';
import { rbdMirrors } from '../../api/rbd-mirror.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { isSameJson } from '../../base/json.ts';
import { messageOf } from '../../base/logger.ts';
import { listOf } from '../../base/wording.ts';
import { pods } from '../../kube/kinds.ts';
import { readAgents } from '../agents.ts';
import { isPassing, openApi, unlessForbidden } from '../api.ts';
import type { Api } from '../api.ts';
import { CliError } from '../errors.ts';
import type { OutputFlags } from '../flags.ts';
import { interruption } from '../interruption.ts';
import { printDocument } from '../output/document.ts';
import { Screen } from '../output/screen.ts';
import { print } from '../output/streams.ts';
import { isTerminal, screenWidth } from '../output/text.ts';
import { renderReport } from '../status/render.ts';
import { reportOf } from '../status/report.ts';
import type { Report } from '../status/report.ts';
import { allSetsOf, listMembers, loadTarget, parseTarget } from '../target.ts';
import type { TargetName } from '../target.ts';

/** Lag changes with no event to watch for, so it is polled. */
const POLL_MS = 1000;

async function soleCluster({ client, namespace }: Api): Promise<TargetName> {
  const [name, ...others] = (await client.list(clusters, { namespace })).map(({ metadata }) => metadata.name);
  const [mirror, ...more] = (name ? [] : await unlessForbidden(client.list(rbdMirrors, { namespace }))) ?? [];
  if (mirror && more.length === 0) return { kind: 'RbdMirror', name: mirror.metadata.name };
  if (name === undefined) throw new CliError(`namespace ${namespace} has no Cluster`);
  if (others.length > 0) throw new CliError(`name a Cluster, such as ${listOf([name, ...others.slice(0, 9)], 'or')}`);
  return { kind: 'Cluster', name };
}

async function readReport(api: Api, name: TargetName, flags: OutputFlags): Promise<Report> {
  const target = await loadTarget(api, name);
  const [found, queued] = await Promise.all([
    unlessForbidden(listMembers(api, pods, allSetsOf(target))),
    unlessForbidden(api.client.list(operations, { namespace: api.namespace })),
  ]);
  return reportOf({ target, pods: found, operations: queued, readings: await readAgents(api, found ?? []) }, flags);
}

export async function status(text: string | undefined, flags: OutputFlags & { watch?: boolean }): Promise<void> {
  const api = await openApi(flags);
  const name = text === undefined ? await soleCluster(api) : parseTarget(text);
  const format = flags.output === 'json' || flags.output === 'yaml' ? flags.output : undefined;
  let report = await readReport(api, name, flags);
  const render = (width: number): string[] =>
    renderReport(report, { width, isWide: flags.output === 'wide', now: new Date() });
  const show = (): void => (format ? printDocument(report, format) : print(...render(screenWidth())));
  if (!flags.watch) return show();

  const signal = interruption();
  const screen = isTerminal() && !format ? new Screen(render) : undefined;
  const poll = async (): Promise<void> => {
    let lastRead = report;
    for (;;) {
      await sleep(systemClock, POLL_MS);
      const before = report;
      try {
        report = lastRead = await readReport(api, name, flags);
      } catch (error) {
        if (!isPassing(error)) throw error;
        report = { ...lastRead, notes: [...lastRead.notes, `This is out of date: ${messageOf(error)}`] };
      }
      if (screen || isSameJson(before, report)) continue;
      if (format !== 'json') print(format ? '---' : '');
      show();
    }
  };
  if (!screen) show();
  await Promise.race([poll(), once(signal, 'abort')]).finally(() => screen?.close());
}
