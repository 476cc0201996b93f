import { expect, test } from 'vitest';
import { formsQuorum, majorityOf, meetsEveryQuorum } from './quorum.ts';

const subsetsOf = (names) =>
  names.reduce((subsets, name) => [...subsets, ...subsets.map((some) => [...some, name])], [[]]);

test.each([1, 2, 3, 4, 5, 6])(
  'of %i members, the count passes exactly when the unsealed could not acknowledge',
  (size) => {
    const members = Array.from({ length: size }, (_, index) => `m${index}`);
    for (const copies of [1, majorityOf(size)]) {
      for (const sealed of subsetsOf([...members, 'outsider'])) {
        const unsealed = members.filter((name) => !sealed.includes(name));
        expect(meetsEveryQuorum({ members, copies }, sealed)).toBe(!formsQuorum({ members, copies }, unsealed));
      }
    }
  },
);
