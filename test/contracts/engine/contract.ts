import { describe, test } from 'vitest';
import { acknowledgement } from './acknowledgement.ts';
import { fencing } from './fencing.ts';
import { Group } from './group.ts';
import type { WithEngines } from './subject.ts';
import { succession } from './succession.ts';
import { supervision } from './supervision.ts';

/** What the agent relies on in a driver and its engine. The simulator's model and every real engine must pass. */
export function engineContract(withEngines: WithEngines): void {
  describe.each(Object.entries({ acknowledgement, fencing, succession, supervision }))('%s', (_, cases) => {
    for (const [title, body] of Object.entries(cases))
      test(title, () => withEngines((subject) => body(new Group(subject))));
  });
}
