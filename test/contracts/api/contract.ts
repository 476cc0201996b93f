import { describe, test } from 'vitest';
import { deletion } from './deletion.ts';
import { creator } from './objects.ts';
import { preconditions } from './preconditions.ts';
import type { WithApi } from './subject.ts';
import { watches } from './watches.ts';
import { writes } from './writes.ts';

/** What Baton relies on in an API server. The simulator's model and the real one must both pass. */
export function apiContract(withApi: WithApi): void {
  describe.each(Object.entries({ writes, preconditions, watches, deletion }))('%s', (_, cases) => {
    for (const [title, body] of Object.entries(cases))
      test(title, () => withApi((subject) => body({ ...subject, create: creator(subject) })));
  });
}
