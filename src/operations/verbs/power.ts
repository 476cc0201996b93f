import type { Phase } from '../../api/cluster.ts';
import { partsOf } from '../choices.ts';
import type { Verb } from '../verb.ts';
import { LIVE_PHASES } from '../verb.ts';
import { editing } from './editing.ts';

const ANY_BUT_DELETING: Phase[] = [...LIVE_PHASES, 'Stopping', 'Stopped'];

const setting = (value: true | undefined): Verb<unknown> =>
  editing({
    startsFrom: ANY_BUT_DELETING,
    propose: (_, target) => ({
      sets: partsOf(target).map(({ setName }) => setName),
      changes: [{ path: ['stopped'], value }],
    }),
  });

export const stop = setting(true);
export const start = setting(undefined);
