// The real planners, pass after pass, over pods that a small model of Kubernetes resizes.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ANNOTATION } from '../src/api/names.ts';
import { cannotResize } from '../src/control/applier.ts';
import { Timers } from '../src/control/timers.ts';
import { isMidResize, isOutdated, podRevision } from '../src/members/facts.ts';
import { renderPod } from '../src/members/pod.ts';
import { amountsOf, whyRestart } from '../src/members/resizability.ts';
import { planResize } from '../src/members/resize.ts';
import { Tableau } from './tableau.ts';

const sized = (cpu, memory = '512Mi') => ({ requests: { cpu: '100m', memory: '128Mi' }, limits: { cpu, memory } });
const SMALL = sized(1);
const LARGE = sized(2, '1Gi');

const merged = (target, patch) =>
  Object.fromEntries(Object.entries({ ...target, ...patch }).filter(([, value]) => value !== null));

class Resizing {
  /** `Infeasible` and `Deferred` are the kubelet's answers. `refused` is the API server's. */
  answer = 'done';
  readonly down = new Set();
  readonly resized = [];
  readonly events = [];
  wait;
  readonly #size;
  readonly #leaderAt;
  readonly #pods;
  #edit;
  #starts;
  #now = 0;
  #refusals = [];

  constructor(resources, { size = 3, leaderAt = 1, engine = {} } = {}) {
    this.#size = size;
    this.#leaderAt = leaderAt;
    this.ask(resources, { engine });
    const { set, members } = this.#tableau();
    this.#pods = members.map(({ name }) => {
      const pod = renderPod({ set, member: name, claims: [], inputs: set.spec, installation: { agentImage: 'agent' } });
      const containerStatuses = [{ name: 'engine', resources: amountsOf(resources) }];
      return { ...pod, metadata: { ...pod.metadata, uid: name }, status: { containerStatuses } };
    });
  }

  ask(resources, { engine = {}, paused = false } = {}) {
    const containers = [{ name: 'engine', command: ['engine'], resources, ...engine }];
    this.#edit = { template: { spec: { containers } }, paused };
    return this;
  }

  get snapshot() {
    const snapshot = this.#tableau();
    const members = snapshot.members.map((member, index) => {
      const { conditions = [], ...status } = this.#pods[index].status;
      const all = [...member.pod.status.conditions, ...conditions];
      return { ...member, pod: { ...this.#pods[index], status: { ...status, conditions: all } } };
    });
    return { ...snapshot, members };
  }

  get toRestart() {
    const { snapshot } = this;
    return snapshot.members.filter((member) => isOutdated(snapshot, member)).map(({ name }) => name);
  }

  /** One pass a second. Gives the number of writes. */
  run(passes) {
    let writes = 0;
    for (let pass = 0; pass < passes; pass++) {
      const timers = new Timers(this.#starts, (this.#now += 1000));
      // A pod that is due for a restart belongs to the rollout, which goes first.
      const plan = this.toRestart.length > 0 ? { effects: [] } : planResize(this.snapshot, timers, this.#refusals);
      [this.#starts, this.#refusals, this.wait] = [timers.starts, [], (plan as { wait? }).wait];
      for (const effect of plan.effects) this.#apply(effect);
      writes += plan.effects.length;
    }
    return writes;
  }

  restartOperator() {
    [this.#starts, this.#refusals] = [undefined, []];
  }

  #apply({ verb, object, patch, container, events = [] }) {
    const pod = this.#pods.find(({ metadata }) => metadata.name === object.metadata.name);
    this.events.push(...events);
    if (verb === 'patch') {
      for (const field of ['labels', 'annotations'])
        pod.metadata[field] = merged(pod.metadata[field], patch.metadata[field]);
    } else if (this.answer === 'refused') this.#refusals.push(cannotResize(pod));
    else {
      this.resized.push(pod.metadata.name);
      pod.spec.containers = [{ ...pod.spec.containers[0], ...container }];
      const pending = { type: 'PodResizePending', status: 'True', reason: this.answer, message: 'no room' };
      pod.status =
        this.answer === 'done' ? { containerStatuses: [container] } : { ...pod.status, conditions: [pending] };
    }
  }

  #tableau() {
    const members = Array.from({ length: this.#size }, (_, index) => ({
      role: 'reader',
      isWanted: true,
      health: this.down.has(`s-${index}`) ? 'unheard' : 'healthy',
    }));
    const input = { members, leaderAt: this.#leaderAt, strategy: 'Serial', durability: 'Required' };
    return new Tableau({ ...input, changesMembers: false }).snapshot(this.#edit);
  }
}

describe('whether a pod must restart', () => {
  const sizedToMemory = { resizePolicy: [{ resourceName: 'memory', restartPolicy: 'RestartContainer' }] };
  const guaranteed = (cpu) => ({ limits: { cpu, memory: '512Mi' } });

  function verdict(before, after, engine = {}, engineAfter = engine) {
    const { set, members } = new Resizing(before, { engine }).ask(after, { engine: engineAfter }).snapshot;
    return whyRestart(set.spec, members[0].pod);
  }

  test.each([
    ['more of each', SMALL, LARGE],
    ['a lower CPU limit', sized(2), SMALL],
    ['a lower request', SMALL, { ...SMALL, requests: { cpu: '10m', memory: '64Mi' } }],
    ['the same in other units', SMALL, sized('1000m', '0.5Gi')],
    ['more for a Guaranteed pod', guaranteed(1), guaranteed(2)],
  ])('not for %s', (_, before, after) => expect(verdict(before, after)).toBeUndefined());

  test.each([
    ['a memory limit cannot be lowered', LARGE, SMALL],
    ['a memory limit cannot be lowered', { requests: SMALL.requests }, SMALL],
    ['cannot be removed', SMALL, { requests: SMALL.requests }],
    ['from BestEffort to Burstable', undefined, { requests: SMALL.requests }],
    ['from Burstable to Guaranteed', SMALL, guaranteed(1)],
    ['only CPU and memory', SMALL, { ...SMALL, limits: { ...SMALL.limits, 'ephemeral-storage': '1Gi' } }],
  ])('it must where "%s" (%#)', (reason, before, after) => expect(verdict(before, after)).toContain(reason));

  test('it must if anything else changes too', () => {
    expect(verdict(SMALL, LARGE, {}, { image: 'other' })).toBe('more than its resources changed');
  });

  test('it must for what the engine measures at its start, and only for that', () => {
    expect(verdict(SMALL, LARGE, sizedToMemory)).toContain('sizes itself to its memory');
    expect(verdict(SMALL, sized(2), sizedToMemory)).toBeUndefined();
  });

  test('it must if its note of the resources is damaged, or its kubelet reports none', () => {
    const { set, members } = new Resizing(SMALL).ask(LARGE).snapshot;
    members[0].pod.metadata.annotations[ANNOTATION.resources] = '{';
    members[1].pod.status.containerStatuses = [{ name: 'engine' }];
    expect(whyRestart(set.spec, members[0].pod)).toBe('more than its resources changed');
    expect(whyRestart(set.spec, members[1].pod)).toContain('does not report');
  });
});

describe('a resize', () => {
  test('reaches each member once, the leader last', () => {
    const set = new Resizing(SMALL).ask(LARGE);
    set.run(20);
    expect(set.resized).toEqual(['s-2', 's-0', 's-1']);
  });

  test('waits out a pause', () => {
    const set = new Resizing(SMALL).ask(LARGE, { paused: true });
    expect(set.run(20)).toBe(0);
    set.ask(LARGE).run(20);
    expect(set.resized).toHaveLength(3);
  });

  test.each([
    ['refused', 0, 3],
    ['Infeasible', 3, 2],
    ['Deferred', 60, 3],
  ])('that is %s leaves the first member to the rollout, and touches no other', (answer, patience, more) => {
    const set = new Resizing(SMALL).ask(LARGE);
    set.answer = answer;
    set.run(patience);
    expect(set.toRestart).toEqual([]);
    set.run(more);
    expect(set.toRestart).toEqual(['s-2']);
    expect(set.events).toMatchObject([{ type: 'Warning', reason: 'ResizeFailed' }]);
  });

  test('lowers a CPU limit only while the others are healthy, and stops at a member that suffers', () => {
    const set = new Resizing(sized(2)).ask(SMALL);
    set.down.add('s-0');
    expect(set.run(20)).toBe(0);
    expect(set.wait.message).toContain('only while the others are healthy');

    set.down.clear();
    set.run(5);
    set.down.add('s-2');
    set.run(60);
    expect(set.resized).toEqual(['s-2']);
    expect(set.wait.message).toContain('s-2 has a lower CPU limit');
  });

  test('ends at the last spec, one member at a time, whatever edits and operator restarts come between', () => {
    const step = fc.record({ cpu: fc.integer({ min: 1, max: 4 }), passes: fc.nat(15), crashes: fc.boolean() });
    const steps = fc.array(step, { minLength: 1, maxLength: 5 });
    const property = fc.property(fc.integer({ min: 1, max: 5 }), fc.nat(), steps, (size, leaderAt, edits) => {
      const set = new Resizing(sized(2), { size, leaderAt });
      for (const { cpu, passes, crashes } of edits) {
        set.ask(sized(cpu)).run(passes);
        if (crashes) set.restartOperator();
        expect(set.snapshot.members.filter(isMidResize).length).toBeLessThanOrEqual(1);
      }
      set.run(15 * size);
      const { members, updateRevision } = set.snapshot;
      for (const member of members) {
        expect(podRevision(member)).toBe(updateRevision);
        expect(member.pod.status.containerStatuses[0].resources).toEqual(sized(edits.at(-1).cpu));
      }
      expect([set.run(1), set.wait, set.toRestart]).toEqual([0, undefined, []]);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
