import { expect, test } from 'vitest';
import { mayDemote, mayPromote, mayResync } from './handover.ts';

const MAX_TENURES = 5;

/** Everything that can happen next to two copies. `hasAll` is whether a copy holds the last write. */
function successors({ copies, demotions }, forcesDemotions) {
  return [0, 1].flatMap((site) => {
    const [here, there] = [copies[site], copies[1 - site]];
    const next = (mine, theirs = there, more = 0) => ({
      copies: site === 0 ? [mine, theirs] : [theirs, mine],
      demotions: demotions + more,
    });
    if (here.kind === 'primary') {
      const canDemote = demotions < MAX_TENURES && (forcesDemotions || 'go' in mayDemote(there));
      const demoted = { kind: 'demoted', mark: String(demotions), hasAll: here.hasAll };
      return [next(here, { ...there, hasAll: false }), ...(canDemote ? [next(demoted, there, 1)] : [])];
    }
    return [
      there.kind === 'primary' && next({ kind: 'following', hasAll: false }),
      there.kind === 'primary' && here.kind === 'following' && next({ kind: 'following', hasAll: true }),
      there.kind === 'demoted' && here.kind === 'following' && next({ ...there, kind: 'released' }),
      'go' in mayPromote(here, there) && next({ kind: 'primary', hasAll: here.hasAll }),
    ].filter(Boolean);
  });
}

function explore(forcesDemotions) {
  const first = {
    copies: [
      { kind: 'primary', hasAll: true },
      { kind: 'following', hasAll: false },
    ],
    demotions: 0,
  };
  const seen = new Map([[JSON.stringify(first), first]]);
  for (const state of seen.values())
    for (const next of successors(state, forcesDemotions)) seen.set(JSON.stringify(next), next);
  return [...seen.values()];
}

test.each([false, true])(
  'no order of events makes two primaries, or one that lacks a write (forced demotions: %s)',
  (forces) => {
    const states = explore(forces);
    const primariesIn = ({ copies }) => copies.filter(({ kind }) => kind === 'primary');
    expect(states.filter((state) => primariesIn(state).length > 1 || primariesIn(state)[0]?.hasAll === false)).toEqual(
      [],
    );
    expect(states.some(({ demotions, copies }) => demotions === MAX_TENURES && copies[1].kind === 'primary')).toBe(
      true,
    );
  },
);

test('only a forced demotion can leave an image that neither site may promote', () => {
  const isStuck = (forces) => explore(forces).some((state) => successors(state, forces).length === 0);
  expect([isStuck(false), isStuck(true)]).toEqual([false, true]);
});

test('a resync discards a copy only while the other site is primary, and a primary only by force', () => {
  const roles = [{ kind: 'primary' }, { kind: 'following', isWhole: true }, { kind: 'demoted', mark: '1' }] as const;
  const allowed = (force) =>
    roles.flatMap((local) =>
      [...roles, undefined].flatMap((remote) =>
        'go' in mayResync(local, remote, force) ? `${local.kind} from ${remote?.kind}` : [],
      ),
    );
  expect(allowed(false)).toEqual(['following from primary', 'demoted from primary']);
  expect(allowed(true)).toEqual(['primary from primary', ...allowed(false)]);
});
