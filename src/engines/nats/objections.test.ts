import { describe, expect, test } from 'vitest';
import { copyUnderWay, streamsOn } from './groups.ts';
import { judge } from './objections.ts';
import { report } from './reports.ts';
import { StalledMoves } from './stalled-moves.ts';

const SECOND = 1e9;
const serverOf = (member) => `${member}_1f`;

/** The first holder leads. `replicas` alters the leader's view of the others, and `lastSeqs` what they hold. */
function stream(
  name,
  holders,
  {
    size = holders.length,
    replicas = {},
    lastSeqs = {},
    length = 9000,
    bytesEach = 100,
    consumer = undefined as object | undefined,
  } = {},
) {
  const viewOf = ([leader, ...others], changes) => ({
    leader: serverOf(leader),
    replicas: others.map((one) => ({ name: serverOf(one), peer: one, current: true, active: 1000, ...changes[one] })),
  });
  const stateAt = (last) => ({ last_seq: last, messages: last, bytes: last * bytesEach });
  const copyOn = (member) => ({
    name,
    config: { num_replicas: size },
    state: stateAt(lastSeqs[member] ?? length),
    cluster: viewOf(holders, replicas),
    consumer_detail: consumer && [{ name: 'worker', cluster: viewOf(holders, consumer) }],
  });
  return { holders, copyOn };
}

function survey(streams, silent: string[] = []) {
  return ['a', 'b', 'c', 'd', 'e']
    .filter((member) => !silent.includes(member))
    .map((member) => {
      const held = streams.filter(({ holders }) => holders.includes(member)).map(({ copyOn }) => copyOn(member));
      return report.parse({
        server: { name: serverOf(member) },
        data: { account_details: [{ name: 'APP', stream_detail: held }] },
      });
    });
}

const verdict = (reports, leave = {}) =>
  judge(streamsOn(serverOf('b'), reports), 'b', { isForGood: false, absent: [], staying: ['a', 'b', 'c'], ...leave });

describe('a restart', () => {
  const three = ['a', 'b', 'c'];
  const needed = 'stream S would lose its quorum: its replica on c is down or behind';

  test.each([
    ['three replicas', stream('S', three)],
    ['a replica that is a few entries behind', stream('S', three, { replicas: { c: { current: false, lag: 7 } } })],
    ['a copy that lacks a few small messages', stream('S', three, { lastSeqs: { c: 8900 } })],
    ['no message at all', stream('S', three, { length: 0 })],
    ['five replicas, of which one is down', stream('S', [...three, 'd', 'e'], { replicas: { c: { offline: true } } })],
    ['two current replicas', stream('S', ['a', 'b'])],
    ['the only replica', stream('S', ['b'])],
    ['trouble in a stream that is elsewhere', stream('S', ['a', 'c', 'd'], { replicas: { c: { offline: true } } })],
  ])('may go ahead with %s', (_, one) => {
    expect(verdict(survey([one]))).toEqual({ moves: [] });
  });

  test.each([
    ['offline', { replicas: { c: { offline: true } } }],
    ['long unheard', { replicas: { c: { active: 4 * SECOND } } }],
    ['never heard', { replicas: { c: { active: 0 } } }],
    ['behind in the log', { replicas: { c: { current: false, lag: 501 } } }],
    ['still copying messages', { lastSeqs: { c: 10 } }],
    ['still copying a few large messages', { length: 150, bytesEach: 900_000, lastSeqs: { c: 90 } }],
    ['yet to get the first of a few messages', { length: 5, lastSeqs: { c: 0 } }],
  ])('waits for a replica that is %s', (_, trouble) => {
    expect(verdict(survey([stream('S', three, trouble)])).objection).toBe(needed);
  });

  test('counts a member that is absent or silent as down', () => {
    expect(verdict(survey([stream('S', three)]), { absent: ['c'] }).objection).toBe(needed);
    expect(verdict(survey([stream('S', three)], ['c'])).objection).toBe(needed);
    expect(verdict(survey([stream('S', ['b', 'c'])]), { absent: ['c'] }).objection).toBe(needed);
  });

  test.each([
    [survey([stream('S', three)], ['a']), 'stream S has no leader'],
    [survey([stream('S', ['a', 'b'], { size: 3 })]), 'it has only 2 of its 3 replicas'],
    [survey([stream('S', three, { consumer: { c: { offline: true } } })]), `consumer worker of ${needed}`],
  ])('is objected to in other ways (%#)', (reports, objection) => {
    expect(verdict(reports).objection).toContain(objection);
  });

  test('is not cleared by a server that has just started, which calls itself the leader of all that it holds', () => {
    const reports = survey([stream('S', ['c', 'a', 'b'], { replicas: { a: { offline: true } } })]);
    reports[0].streams[0].cluster = { leader: serverOf('a'), replicas: [] };
    expect(verdict(reports).objection).toBe('stream S would lose its quorum: its replica on a is down or behind');

    for (const { streams } of reports.slice(1, 3)) streams[0].cluster.leader = undefined;
    expect(verdict(reports).objection).toBe('stream S has no leader');
  });

  test("is not cleared by the member's own silence", () => {
    expect(() => verdict(survey([], ['b']))).toThrow('b does not say which streams it holds');
  });
});

describe('a removal', () => {
  const forGood = { isForGood: true, staying: ['a', 'c', 'd'], allowsLossyMoves: true };

  test('moves no only replica without consent, and sees a move through that has begun', () => {
    const unasked = { ...forGood, allowsLossyMoves: false };
    expect(verdict(survey([stream('S', ['a', 'b', 'c']), stream('T', ['b'])]), unasked)).toEqual({
      objection: expect.stringMatching(/^stream T has one replica.*allow_lossy_moves$/),
      moves: [],
    });
    expect(verdict(survey([stream('S', ['a', 'b', 'c'])]), unasked).moves).toEqual(['S']);
    expect(verdict(survey([stream('T', ['b', 'c'], { size: 1 })]), unasked).objection).toContain('is being moved');
  });

  test('calls off a move whose copy has not begun in 30 s, and then gives the next as long', () => {
    const moving = (name, copied) => stream(name, ['b', 'c'], { size: 1, lastSeqs: { c: copied } });
    const reports = survey([moving('stalled', 0), moving('slow', 1), stream('empty', ['b'], { length: 0 })]);
    const moves = new StalledMoves();
    const calledOff = [0, 29, 30, 31, 61].map((second) => moves.among(reports, serverOf('b'), second * 1000));
    expect(calledOff).toEqual([[], [], ['stalled'], [], ['stalled']]);
  });

  test('moves every stream, four at a time, and none twice', () => {
    const moving = stream('A', ['a', 'b', 'c', 'd'], { size: 3, lastSeqs: { d: 0 } });
    const singles = ['B', 'C', 'D', 'E'].map((name) => stream(name, ['b']));
    expect(verdict(survey([...singles, moving]), forGood)).toEqual({
      objection: 'stream A is being moved to another core',
      moves: ['B', 'C', 'D'],
    });
  });

  test('moves nothing while a stream needs more cores than stay, or lacks a replica', () => {
    const reports = survey([stream('S', ['a', 'b', 'c']), stream('T', ['b'])]);
    const refused = (text) => ({ objection: expect.stringContaining(text), moves: [] });
    expect(verdict(reports, { ...forGood, staying: ['a', 'c'] })).toEqual(refused('stream S has 3 replicas'));
    expect(verdict(reports, { ...forGood, absent: ['c'] })).toEqual(refused('stream S would lose its quorum'));
  });

  test('of a member that returns empty moves only what the rest could not give back', () => {
    const reports = survey([stream('S', ['a', 'b', 'c']), stream('T', ['b'])]);
    expect(verdict(reports, { isForGood: true, allowsLossyMoves: true }).moves).toEqual(['T']);
    expect(verdict(survey([stream('T', ['b'])]), { isForGood: true, staying: ['b'] }).objection).toContain('add one');
  });

  test('waits for the copy that a move left unfinished', () => {
    expect(copyUnderWay(survey([stream('S', ['a', 'c', 'd'])]))).toBeUndefined();
    expect(copyUnderWay(survey([stream('S', ['a', 'c', 'd'], { lastSeqs: { d: 3 } })]))).toBe(
      'stream S is still being copied to d',
    );
    const short = stream('S', ['a', 'c', 'd'], { length: 150, bytesEach: 900_000, lastSeqs: { d: 0 } });
    expect(copyUnderWay(survey([short]))).toBe('stream S is still being copied to d');
  });
});
