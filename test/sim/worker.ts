// Bundled by `npm run sim`. It runs each seed that it is sent.
import { parentPort } from 'node:worker_threads';
import { kindOf } from '../../tools/sim/kinds.ts';
import { BRANCHES } from './checks/branches.ts';
import { OPERATION_BRANCHES } from './checks/operations.ts';
import { GROUP_BRANCHES } from './group/conduct.ts';
import { simulateGroup } from './group/simulate.ts';
import { simulate } from './simulate.ts';
import { TIER_BRANCHES } from './tiers/branches.ts';
import { simulateTiers } from './tiers/simulate.ts';

const SIMULATORS = { record: simulate, group: simulateGroup, tiers: simulateTiers };

let escaped: unknown;
process.on('unhandledRejection', (error) => (escaped ??= error));

parentPort.on('message', ({ seed, keepsTimeline }) => {
  const blank = { seed, faults: 0, leaderChanges: 0, marks: {}, endings: [] };
  void SIMULATORS[kindOf(seed)](seed, keepsTimeline)
    .catch((error) => ((escaped = error), blank))
    .then((run) => {
      // Rejections that nobody handled are reported only once the event loop turns.
      setImmediate(() => {
        const marks = Object.fromEntries(
          [...BRANCHES, ...GROUP_BRANCHES, ...TIER_BRANCHES, ...OPERATION_BRANCHES].map((branch) => [
            branch,
            run.marks[branch] ?? 0,
          ]),
        );
        parentPort.postMessage({ ...run, marks, ...(escaped && { violation: `No bug: ${escaped.stack}` }) });
        escaped = undefined;
      });
    });
});
