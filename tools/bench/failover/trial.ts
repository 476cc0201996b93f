import type { Pod } from '../../../src/kube/objects.ts';
import type { ClientJob } from '../../../src/check/job.ts';
import { audit, longestGap } from '../../../src/check/ledger.ts';
import { nodeOf } from '../../testbed/api.ts';
import { idsFrom } from '../../../src/check/program.ts';
import { startClient } from '../../testbed/clients.ts';
import { placeActiveOperator } from '../../testbed/operators.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { Writer } from '../../../src/check/writer.ts';
import { BATON } from './baton.ts';
import type { Breakdown } from './breakdown.ts';
import { breakdownOf } from './breakdown.ts';
import type { Contender } from './contender.ts';
import type { Event } from './events.ts';

export interface Outcome {
  gapMs: number;
  lost: number;
  breakdown: Breakdown | undefined;
}

const uidsOf = (pods: Pod[]): unknown[] => pods.map(({ metadata }) => metadata.uid);

/** One event under one client, on a node that survives. It ends when the contender is whole again. */
export async function runTrial(contender: Contender, event: Event, job: Omit<ClientJob, 'task'>): Promise<Outcome> {
  const fault = event.faultFor(contender);
  const leader = await contender.untilWhole();
  const old = uidsOf(await contender.pods());
  const isBaton = contender.name === BATON;
  if (isBaton && event.operator) await placeActiveOperator(event.operator, nodeOf(leader));
  const node = (nodeOf(leader) % 3) + 1;
  const writer = new Writer(startClient(node, { ...job, task: 'write' }));
  try {
    await writer.untilWriting();
    const from = writer.entries.length;
    const isDisturbed = async (): Promise<boolean> =>
      event.replacesEveryPod
        ? !uidsOf(await contender.pods()).some((uid) => old.includes(uid))
        : writer.entries.slice(from).some(({ outcome }) => outcome !== 'acknowledged');
    try {
      await fault?.inject(leader);
      await waitFor(`${event.name} to take effect`, isDisturbed, { everyMs: 500 });
      await writer.untilWriting();
    } finally {
      await fault?.heal?.(leader);
    }
    await contender.untilWhole();
    await writer.untilWriting();
  } finally {
    await writer.stop();
  }
  const gap = longestGap(writer.entries);
  return {
    gapMs: gap.until - gap.from,
    lost: audit(writer.entries, await idsFrom(startClient(node, { ...job, task: 'read', patienceMs: 5000 }))).lost
      .length,
    breakdown: isBaton ? await breakdownOf(gap) : undefined,
  };
}
