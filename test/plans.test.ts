// Promises 3 and 4, for one pass of the planners over any set of 1 to 9 members.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HEALTHS, ROLES, Tableau } from './tableau.ts';

const RUNS = { seed: 1, numRuns: 1500 };

const mostly = (usual, others) => fc.oneof({ arbitrary: fc.constant(usual), weight: 3 }, fc.constantFrom(...others));

const member = fc.record({
  role: fc.constantFrom(...ROLES.filter(({ leader }) => !leader).map(({ name }) => name)),
  health: mostly('healthy', HEALTHS),
  isOutdated: mostly(true, [false]),
  isWanted: mostly(true, [true, false]),
  wasChosen: mostly(false, [false, true]),
});

const tableaus = (more) =>
  fc
    .record({
      members: fc.integer({ min: 1, max: 9 }).chain((size) => fc.array(member, { minLength: size, maxLength: size })),
      leaderAt: fc.nat(),
      strategy: fc.constantFrom('Serial', 'BestEffortParallel'),
      ...more,
    })
    .filter(({ members }) => members.some(({ isWanted }) => isWanted));

const selfElecting = tableaus({
  hasLeader: mostly(true, [false]),
  hasRoles: mostly(true, [true, false]),
  handsOver: fc.boolean(),
  changesMembers: fc.boolean(),
});
const electedByBaton = tableaus({ durability: fc.constantFrom('Required', 'Preferred', 'Async') });

const majorityOf = (voters) => Math.floor(voters.length / 2) + 1;

describe.each([
  ['the engine elects, or nobody leads', selfElecting],
  ['Baton elects', electedByBaton],
])('where %s', (_, arbitrary) => {
  test('no serving voter is taken down while the rest would be no majority', () => {
    fc.assert(
      fc.property(arbitrary, (input) => {
        const tableau = new Tableau(input);
        const { restarted, removed } = tableau.play();
        const { voters } = tableau;
        const lost = voters.filter((one) => one.serves && [...restarted, ...removed].includes(one.name));
        // Preferred serves on with whoever is left.
        if (lost.length === 0 || (input.durability === 'Preferred' && removed.length > 0)) return;
        const left = voters.filter(({ name }) => !removed.includes(name));
        // Where Baton elects, the leader itself says which followers acknowledge its writes.
        const counts = (one) => one.health === 'healthy' || (input.durability && removed.length > 0 && one.serves);
        const rest = left.filter((one) => counts(one) && !lost.includes(one));
        // A restart of a set that is too small to spare a member is an outage that was asked for.
        const needed = restarted.length > 0 && left.length <= 2 ? left.length - 1 : majorityOf(left);
        expect(rest.length).toBeGreaterThanOrEqual(needed);
      }),
      RUNS,
    );
  });

  test('healthy pods go by eviction, unless the set is too small', () => {
    fc.assert(
      fc.property(arbitrary, (input) => {
        const tableau = new Tableau(input);
        const { deleted } = tableau.play();
        const healthy = tableau.members.filter(({ name, health }) => health === 'healthy' && deleted.includes(name));
        if (tableau.voters.length > 2) expect(healthy).toEqual([]);
      }),
      RUNS,
    );
  });

  test('a serving leader never goes, unless it cannot hand over, and then it goes last', () => {
    fc.assert(
      fc.property(arbitrary, (input) => {
        const tableau = new Tableau(input);
        const { leader, members, voters, handsOver } = tableau;
        const { restarted, removed } = tableau.play();
        if (!leader?.serves || ![...restarted, ...removed].includes(leader.name)) return;
        expect(handsOver && voters.length > 1).toBe(false);
        const due = members.filter((one) => one.health === 'healthy' && one.isWanted && one.isOutdated);
        if (restarted.includes(leader.name)) expect(due).toEqual([leader]);
      }),
      RUNS,
    );
  });

  test('a handover goes to a healthy voter, and to an updated one if there is any', () => {
    let handovers = 0;
    fc.assert(
      fc.property(arbitrary, (input) => {
        const tableau = new Tableau(input);
        const { successor } = tableau.play();
        if (successor === undefined || tableau.leader.health !== 'healthy') return;
        handovers++;
        const fit = tableau.voters.filter((one) => one !== tableau.leader && one.health === 'healthy' && one.isWanted);
        const updated = fit.filter(({ isOutdated }) => !isOutdated);
        expect((updated.length > 0 ? updated : fit).map(({ name }) => name)).toContain(successor);
      }),
      RUNS,
    );
    expect(handovers).toBeGreaterThan(20);
  });

  test('a wave is as large as the strategy and the majority allow', () => {
    fc.assert(
      fc.property(arbitrary, (input) => {
        const members = input.members.map((one) => ({ ...one, isWanted: true, wasChosen: false }));
        const tableau = new Tableau({ ...input, members });
        const { voters, leader } = tableau;
        fc.pre(voters.length > 2 && (leader?.health ?? 'healthy') === 'healthy');
        const due = tableau.members.filter((one) => one.health === 'healthy' && one.isOutdated && one !== leader);
        const spare = Math.max(0, voters.filter(({ health }) => health === 'healthy').length - majorityOf(voters));
        const dueVoters = due.filter((one) => voters.includes(one)).length;
        const most = due.length - dueVoters + Math.min(dueVoters, spare);
        const wave = due.filter(({ name }) => tableau.play().restarted.includes(name));
        expect(wave.length).toBe(input.strategy === 'Serial' ? Math.min(1, most) : most);
      }),
      RUNS,
    );
  });
});
