import { expect, test } from 'vitest';
import { faultsOfRoll } from './roll.ts';

/** `a1*` is the first pod of a, which leads. `?` marks one that is not ready, and `!` one that is being deleted. */
function judge(...moments: string[]) {
  const pod = (word) => ({
    metadata: { name: word[0], uid: word.slice(0, 2), ...(word.includes('!') && { deletionTimestamp: 'now' }) },
    status: { conditions: [{ type: 'Ready', status: word.includes('?') ? 'False' : 'True' }] },
  });
  return faultsOfRoll(
    moments.map((moment) => ({ leader: /(\w)\d\*/.exec(moment)?.[1], pods: moment.split(' ').map(pod) })),
  );
}

test('followers one at a time and then the leader pass, though readiness lapses in the election', () => {
  expect(judge('a1* b1 c1', 'a1* b1! c1', 'a1* b2? c1', 'a1* b2', 'a1* b2 c2', 'b2? c2?', 'a2 b2* c2')).toEqual([]);
});

test('a member that goes before the last one is back is found', () => {
  expect(judge('a1* b1 c1', 'a1* b2? c1!', 'a1* b2 c2', 'a2 b2* c2')).toEqual(['Two members were down at once']);
});

test('a leader that goes early is found', () => {
  expect(judge('a1* b1 c1', 'b1* c1', 'a2* b1 c2', 'a2* b2 c2')).toEqual(['The leader, a, did not go last']);
});

test('a second restart is found', () => {
  expect(judge('a1* b1', 'a1* b2', 'a1* b3', 'a2 b3*')).toEqual(['A member was replaced more than once']);
});
