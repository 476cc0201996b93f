import { LABEL, OPERATOR_NAME } from '../../src/api/names.ts';
import { now } from '../../src/check/job.ts';
import { pods } from '../../src/kube/kinds.ts';
import type { Pod } from '../../src/kube/objects.ts';
import { medianOf } from '../bench/figures.ts';
import { usageOf } from '../bench/usage.ts';
import { podProcesses } from '../lab/lab.ts';
import { ifStillThere } from '../lab/system/cgroups.ts';
import { AGENT_PROCESS, api, nodeOf } from '../testbed/api.ts';

const EVERY_MS = 20_000;
const PERIODS = 6;

interface Sample {
  who: string;
  at: number;
  mib: number;
}

/** The resident memory of every operator and agent. A restart would hide a leak, so those that have none stand apart. */
export class MemoryLog {
  readonly #samples: Sample[] = [];
  readonly #pids = new Map<string, Set<number>>();
  readonly #timer: NodeJS.Timeout;

  constructor(sparedNode: number) {
    // The API server is stopped now and then.
    this.#timer = setInterval(() => void this.#sample(sparedNode).catch(() => {}), EVERY_MS);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  table(): string[][] {
    const [from = 0, until = 0] = [this.#samples[0]?.at, this.#samples.at(-1)?.at];
    const periodMs = (until - from + 1) / PERIODS;
    const periods = Array.from({ length: PERIODS }, (_, index) => index);
    const rows = [...this.#pids.keys()].toSorted().map((who) => {
      const own = this.#samples.filter((sample) => sample.who === who);
      const medians = periods.map((index) =>
        medianOf(own.filter(({ at }) => Math.floor((at - from) / periodMs) === index).map(({ mib }) => mib)),
      );
      const most = own.reduce((highest, { mib }) => Math.max(highest, mib), 0);
      return [who, String(this.#pids.get(who)?.size), ...[...medians, most].map((mib) => mib.toFixed(0))];
    });
    const ends = periods.map((index) => `to ${(((index + 1) * periodMs) / 60_000).toFixed(0)} min`);
    return [['Resident MiB, median', 'Processes', ...ends, 'Most'], ...rows];
  }

  async #sample(sparedNode: number): Promise<void> {
    const at = now();
    for (const pod of await api().list(pods)) {
      const who = titleOf(pod, nodeOf(pod) === sparedNode);
      const isOwn = ({ command }: { command: string }): boolean =>
        AGENT_PROCESS.test(command) && !command.includes('serve-actions');
      const pid = podProcesses(pod.metadata.uid ?? '').find(isOwn)?.pid;
      const mib = pid && ifStillThere(() => usageOf(pid).residentMiB);
      if (!pid || !mib) continue;
      this.#samples.push({ who, at, mib });
      this.#pids.set(who, (this.#pids.get(who) ?? new Set<number>()).add(pid));
    }
  }
}

function titleOf({ metadata }: Pod, isSpared: boolean): string {
  const name = metadata.labels?.[LABEL.name];
  return `${name === OPERATOR_NAME ? 'Operator' : `Agents of ${name}`}${isSpared ? ', spared' : ''}`;
}
