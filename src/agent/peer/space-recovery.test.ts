import { expect, test } from 'vitest';
import { SpaceRecovery } from './space-recovery.ts';

const [FULL, SMALL, GROWN] = [
  { room: 'none', volumeBytes: 1 },
  { room: 'enough', volumeBytes: 1 },
  { room: 'enough', volumeBytes: 2 },
];

test.each([
  [
    'fails on after its volume was full',
    true,
    [
      [0, false, FULL],
      [1, false, SMALL],
      [11, false, SMALL],
    ],
  ],
  [
    'fails on after its volume has grown',
    true,
    [
      [0, true, SMALL],
      [1, false, GROWN],
      [11, false, GROWN],
    ],
  ],
  [
    'is still full',
    false,
    [
      [0, false, FULL],
      [60, false, FULL],
    ],
  ],
  [
    'only holds an election',
    false,
    [
      [0, true, FULL],
      [20, false, GROWN],
      [23, true, GROWN],
      [31, false, GROWN],
    ],
  ],
  [
    'has never been short of room',
    false,
    [
      [0, false, SMALL],
      [60, false, SMALL],
    ],
  ],
])('an engine that %s is restarted: %s', async (_, isRestarted, probes) => {
  const recovery = new SpaceRecovery();
  const verdicts = [];
  for (const [seconds, works, space] of probes)
    verdicts.push(await recovery.needsRestart(async () => works, space, seconds * 1000));
  expect(verdicts).toEqual(probes.map((__, index) => isRestarted && index === probes.length - 1));
});
