import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fixture, podNamed } from '../../test/sim/api/fixture.ts';
import type { Fixture } from '../../test/sim/api/fixture.ts';
import { Cache } from './cache.ts';
import type { CacheOptions } from './cache.ts';
import { pods } from './kinds.ts';
import { keyOf } from './objects.ts';
import type { Pod } from './objects.ts';
import { ApiError } from './transport.ts';

const a = { namespace: 'ns', name: 'a' };
const label = (labels: Record<string, string | null>): object => ({ metadata: { labels } });

interface Watching extends Fixture {
  cache: Cache<Pod>;
  changes: string[];
  calls: string[];
  stop: () => Promise<void>;
}

function watching(options: Partial<CacheOptions<Pod>> = {}, world = fixture()): Watching {
  const cache = new Cache({ ...world, kind: pods, ...options });
  const changes: string[] = [];
  const calls: string[] = [];
  cache.onChange((before, after) =>
    changes.push(`${before ? (after ? '~' : '-') : '+'}${(after ?? before)?.metadata.name}`),
  );
  world.connection.faults.request ??= ({ verb }) => void calls.push(verb);
  world.connection.faults.watch ??= () => void calls.push('watch');
  const running = new AbortController();
  const done = cache.run(running.signal);
  const stop = (): Promise<void> => {
    running.abort();
    return world.clock.settle(done);
  };
  return { ...world, cache, changes, calls, stop };
}

describe('following the server', () => {
  it('holds the whole list before it announces any of it, and then follows changes', async () => {
    const world = fixture();
    for (const name of ['a', 'b']) world.api.create(pods, podNamed(name));
    const { api, cache, changes, clock } = watching({}, world);
    const sizes: number[] = [];
    cache.onChange(() => sizes.push(cache.all().length));
    await clock.settle(cache.synced);
    expect(sizes).toEqual([2, 2]);

    api.patch(pods, a, label({ role: 'leader' }));
    api.remove(pods, { namespace: 'ns', name: 'b' });
    await clock.run(1);
    expect(changes).toEqual(['+a', '+b', '~a', '-b']);
    expect(cache.all()).toEqual(api.list(pods));
  });

  it('indexes and projects objects as they enter, move and leave the selector', async () => {
    const { api, cache, clock } = watching({
      labelSelector: 'set',
      indexBy: (pod) => pod.metadata.labels?.set,
      project: (pod) => ({ ...pod, spec: { containers: [] } }),
    });
    api.create(pods, podNamed('a'));
    const views = [];
    for (const set of ['x', 'y', null]) {
      api.patch(pods, a, label({ set }));
      await clock.run(1);
      views.push([cache.indexed('x').length, cache.indexed('y').length, cache.get('ns/a')?.spec.containers]);
    }
    expect(views).toEqual([
      [1, 0, []],
      [0, 1, []],
      [0, 0, undefined],
    ]);
  });

  it('after a 410, announces what was deleted or recreated unseen, and nothing that is unchanged', async () => {
    const { api, cache, changes, clock, connection } = watching();
    for (const name of ['a', 'b', 'c']) api.create(pods, podNamed(name));
    await clock.run(1);
    changes.length = 0;
    api.remove(pods, a);
    api.remove(pods, { namespace: 'ns', name: 'b' });
    api.create(pods, podNamed('b'));
    api.compact();
    connection.dropWatches();
    await clock.run(1000);
    expect(changes).toEqual(['-a', '-b', '+b']);
    expect(cache.all()).toEqual([
      api.get(pods, { namespace: 'ns', name: 'b' }),
      api.get(pods, { namespace: 'ns', name: 'c' }),
    ]);
  });

  it.each([
    { withoutBookmarks: false, lists: 1 },
    { withoutBookmarks: true, lists: 2 },
  ])('resumes from a bookmark, and lists again when there is none: %o', async ({ withoutBookmarks, lists }) => {
    const { api, cache, calls, clock, connection } = watching({ labelSelector: 'mine' });
    connection.faults.withoutBookmarks = withoutBookmarks;
    await clock.run(1);
    api.create(pods, podNamed('foreign'));
    api.compact();
    await clock.run(120_000);
    api.create(pods, podNamed('a', { labels: { mine: '' } }));
    await clock.run(1);
    expect(cache.all().map(keyOf)).toEqual(['ns/a']);
    expect(calls.filter((call) => call === 'list')).toHaveLength(lists);
  });

  it('gives up on a watch that has gone silent', async () => {
    const { api, cache, clock, connection } = watching();
    await clock.run(1);
    connection.faults.eventDelayMs = () => Infinity;
    api.create(pods, podNamed('a'));
    connection.faults.eventDelayMs = undefined;
    await clock.run(29_000);
    expect(cache.all()).toEqual([]);
    expect(await clock.runUntil(() => cache.all().length === 1, 36_000)).toBe(true);
  });

  it('lists again now and then, without announcing anything', async () => {
    const { api, calls, changes, clock } = watching();
    api.create(pods, podNamed('a'));
    await clock.run(21 * 60_000);
    expect(calls.filter((call) => call === 'list').length).toBeOneOf([2, 3]);
    expect(changes).toEqual(['+a']);
  });

  it('follows a server that was restored from a backup', async () => {
    const { api, cache, clock, connection } = watching();
    for (const name of ['a', 'b', 'c']) api.create(pods, podNamed(name));
    await clock.run(1);
    const restored = fixture().api;
    restored.create(pods, podNamed('b', { labels: { from: 'backup' } }));
    connection.request = (request) => restored.request(request);
    connection.watch = (request, onEvent) => restored.watch(request, onEvent);
    connection.dropWatches();
    await clock.run(1000);
    expect(cache.all()).toEqual(restored.list(pods));
  });

  it('keeps going when a listener throws', async () => {
    const { api, cache, clock, logged } = watching();
    cache.onChange(() => {
      throw new Error('bug');
    });
    await clock.run(1);
    for (const name of ['a', 'b']) api.create(pods, podNamed(name));
    await clock.run(1);
    expect(cache.all()).toHaveLength(2);
    expect(logged.map((line) => line.error)).toEqual(['bug', 'bug']);
  });

  it('leaves no timer or watch behind when it stops', async () => {
    const { api, cache, clock, stop } = watching();
    await clock.run(1);
    await stop();
    expect(clock.pendingTimers).toBe(0);
    api.create(pods, podNamed('a'));
    await clock.run(1);
    expect(cache.all()).toEqual([]);
  });
});

describe('a server in trouble', () => {
  it('is not flooded when lists fail, and is picked up again soon', async () => {
    const world = fixture();
    let attempts = 0;
    world.connection.faults.request = () => (attempts++, { refuseWith: new Error('connection refused') });
    const { cache, clock, connection } = watching({}, world);
    await clock.run(60_000);
    expect(attempts).toBeLessThan(30);
    connection.faults.request = undefined;
    await expect(clock.settle(cache.synced, 5000)).resolves.toBeUndefined();
  });

  it('is not flooded when it ends every watch at once', async () => {
    const { calls, clock, connection } = watching();
    for (let elapsed = 0; elapsed < 60_000; elapsed += 10) {
      await clock.run(10);
      connection.dropWatches();
    }
    expect(calls.length).toBeLessThan(30);
  });

  it('gets the pause that it asks for', async () => {
    const world = fixture();
    const attempts: number[] = [];
    world.connection.faults.watch = () => (
      attempts.push(world.clock.now()),
      new ApiError(429, 'TooManyRequests', '', 8000)
    );
    await watching({}, world).clock.run(9000);
    expect(attempts.map((at) => Math.floor(at / 1000))).toEqual([0, 8]);
  });
});

describe('remember', () => {
  it('shows a write at once, and neither repeats nor undoes it when the watch catches up', async () => {
    const { api, cache, changes, clock } = watching();
    await clock.run(1);
    api.create(pods, podNamed('a'));
    const written = api.patch(pods, a, label({ step: '2' }));
    cache.remember(written);
    expect(cache.get('ns/a')).toBe(written);
    await clock.run(1);
    expect(cache.get('ns/a')).toBe(written);
    expect(changes).toEqual(['+a']);
  });

  it('is not undone by a list that was read before the write', async () => {
    const world = fixture();
    world.connection.faults = { request: () => ({ replyDelayMs: 500 }), eventDelayMs: () => Infinity };
    const { api, cache, clock } = watching({}, world);
    cache.remember(api.create(pods, podNamed('a')));
    await clock.settle(cache.synced);
    expect(cache.all().map(keyOf)).toEqual(['ns/a']);
  });

  it('does not bring back an object whose deletion overtook the reply', async () => {
    const { api, cache, changes, clock } = watching();
    await clock.run(1);
    const late = api.create(pods, podNamed('a'));
    api.remove(pods, a);
    await clock.run(1);
    cache.remember(late);
    expect(changes).toEqual(['+a', '-a']);
  });

  it('drops an object that the write took out of the selector', async () => {
    const { api, cache, changes, clock } = watching({ labelSelector: 'mine' });
    api.create(pods, podNamed('a', { labels: { mine: '1' } }));
    await clock.run(1);
    api.patch(pods, a, label({ mine: '2' }));
    cache.remember(api.patch(pods, a, label({ mine: null })));
    expect(cache.get('ns/a')).toBeUndefined();
    await clock.run(1);
    expect(changes).toEqual(['+a', '-a']);
  });

  it('orders versions beyond 2^53', () => {
    const { cache } = watching();
    for (const resourceVersion of ['9007199254740992', '9007199254740993', '999']) {
      cache.remember(podNamed('a', { resourceVersion }));
    }
    expect(cache.get('ns/a')?.metadata.resourceVersion).toBe('9007199254740993');
  });
});

const step = fc.record({
  action: fc.constantFrom('write', 'write', 'write', 'remove', 'drop', 'compact', 'silence'),
  name: fc.constantFrom('a', 'b', 'c'),
  set: fc.constantFrom('x', 'y', null),
  replyAfterMs: fc.option(fc.nat(2000)),
  thenMs: fc.oneof(fc.constant(0), fc.nat(1500)),
});

it('never goes backwards and ends equal to the server, whatever the order of events, lists and replies', async () => {
  const property = fc.asyncProperty(fc.nat(), fc.array(step, { maxLength: 60, size: 'max' }), async (seed, steps) => {
    const world = fixture(seed);
    const { api, clock, connection, random } = world;
    connection.faults.request = () => ({ requestDelayMs: random() * 500, replyDelayMs: random() * 2000 });
    const { cache } = watching({ labelSelector: 'set', indexBy: (pod) => pod.metadata.labels?.set }, world);

    const replayed = new Map<string, Pod | undefined>();
    const floors = new Map<string, number>();
    const violations: string[] = [];
    const raiseFloor = (pod: Pod): void => {
      floors.set(keyOf(pod), Math.max(floors.get(keyOf(pod)) ?? 0, Number(pod.metadata.resourceVersion)));
    };
    const checkFloors = (): void => {
      for (const pod of cache.all()) {
        if (Number(pod.metadata.resourceVersion) < (floors.get(keyOf(pod)) ?? 0))
          violations.push(`${keyOf(pod)} is stale`);
        raiseFloor(pod);
      }
    };
    cache.onChange((before, after) => {
      const key = keyOf((after ?? before) as Pod);
      if (replayed.get(key) !== before) violations.push(`${key} skipped a change`);
      replayed.set(key, after);
      // What has left may come back only as a later version.
      if (before && !after)
        floors.set(key, Math.max(floors.get(key) ?? 0, Number(before.metadata.resourceVersion) + 1));
      checkFloors();
    });

    for (const [serial, { action, name, set, replyAfterMs, thenMs }] of steps.entries()) {
      const ref = { namespace: 'ns', name };
      connection.faults.eventDelayMs = () => (action === 'silence' ? Infinity : random() * 2000);
      if (action === 'compact') api.compact();
      if (action === 'drop' || action === 'compact') connection.dropWatches(new Error('reset'));
      if (action === 'remove' && api.get(pods, ref)) api.remove(pods, ref);
      if (action === 'write' || action === 'silence') {
        if (!api.get(pods, ref)) api.create(pods, podNamed(name, { labels: { set: 'x' } }));
        const reply = api.patch(pods, ref, label({ set, serial: String(serial) }));
        if (replyAfterMs !== null) {
          clock.after(replyAfterMs, () => {
            cache.remember(reply);
            raiseFloor(reply);
            checkFloors();
          });
        }
      }
      await clock.run(thenMs);
    }
    connection.faults = {};
    await clock.run(80_000);

    expect(violations).toEqual([]);
    expect(new Set(cache.all())).toEqual(new Set(api.list(pods, { labelSelector: 'set' })));
    expect(new Set(cache.indexed('x'))).toEqual(new Set(api.list(pods, { labelSelector: 'set=x' })));
    expect(new Set([...replayed.values()].filter(Boolean))).toEqual(new Set(cache.all()));
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
