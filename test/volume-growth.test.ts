import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LABEL } from '../src/api/names.ts';
import { faultOf, remarksIn } from '../src/control/conditions.ts';
import { Timers } from '../src/control/timers.ts';
import { planMembers } from '../src/members/plan.ts';
import { Tableau } from './tableau.ts';

const FAILED = [{ type: 'ControllerResizeError', status: 'True', message: 'the pool is full.' }];
const UNMOUNTED = [{ type: 'FileSystemResizePending', status: 'True' }];

/** One pass over a set of one. Sizes are in Gi. */
function plan({ size, request, capacity, conditions = [] }, spec = {}) {
  const resources = (amount) => ({ resources: { requests: { storage: `${amount}Gi` } } });
  const members = [{ isWanted: true, health: 'stopped' in spec ? 'no pod' : 'healthy' }];
  const tableau = new Tableau({ members, leaderAt: 0, strategy: 'Serial', durability: 'Async', changesMembers: false });
  const snapshot = tableau.snapshot({
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: resources(size) }],
    ...spec,
  });
  const claim = {
    metadata: { name: 'data-s-0', labels: { [LABEL.volume]: 'data' } },
    spec: { volumeName: 'v', ...resources(request) },
    status: { phase: 'Bound', capacity: { storage: `${capacity}Gi` }, conditions },
  };
  Object.assign(snapshot.members[0], { claim, claims: [claim] });
  const effects = planMembers(snapshot, new Timers(undefined, 0), { installation: { agentImage: 'a' }, refusals: [] });
  const written = effects.find(({ verb }) => verb === 'writeStatus').object;
  return {
    requests: effects
      .filter(({ object }) => object === claim)
      .map(({ patch }) => patch.spec.resources.requests.storage),
    removesPod: effects.some(({ verb }) => verb === 'evict' || verb === 'delete'),
    wait: faultOf(written, 'UpToDate'),
    remark: remarksIn(written.status)[0]?.message,
  };
}

test('a claim is asked to grow exactly when it must, paused or not, and no pod goes for it', () => {
  const gi = fc.integer({ min: 1, max: 6 });
  const property = fc.property(gi, gi, gi, fc.boolean(), (size, request, capacity, paused) => {
    const { requests, removesPod, wait } = plan({ size, request, capacity }, { paused });
    expect(requests).toEqual(size > request ? [`${size}Gi`] : []);
    expect(wait?.reason).toBe(capacity < size ? 'GrowingVolumes' : undefined);
    expect(removesPod).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a failed growth gives the storage's words, and a smaller size tries again", () => {
  const failed = { request: 9, capacity: 1, conditions: FAILED };
  expect(plan({ ...failed, size: 9 })).toMatchObject({
    requests: [],
    wait: { reason: 'VolumeGrowthFailed', message: 'data-s-0 holds 1Gi of 9Gi, and cannot grow: the pool is full.' },
  });
  expect(plan({ ...failed, size: 2 }).requests).toEqual(['2Gi']);
  expect(plan({ ...failed, size: 1 })).toMatchObject({ requests: [], wait: undefined, remark: undefined });
});

test('a file system that grows only when mounted does not hold up a stopped set', () => {
  const claim = { size: 2, request: 2, capacity: 1, conditions: UNMOUNTED };
  expect(plan(claim).wait.message).toContain('waits for its node to grow the file system');
  expect(plan(claim, { stopped: true }).wait).toBeUndefined();
});

test('a smaller size draws a remark, and a volume that the storage rounded up does not', () => {
  expect(plan({ size: 1, request: 2, capacity: 2 }).remark).toContain('data-s-0 keeps 2Gi rather than 1Gi');
  expect(plan({ size: 1, request: 1, capacity: 2 }).remark).toBeUndefined();
});
