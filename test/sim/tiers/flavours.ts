import { ABILITIES } from '../group/world.ts';

const actionsOf = (...names) => Object.fromEntries(names.map((name) => [name, { exec: { command: [name] } }]));
const commanded = (...names) => ({ stateless: true, actions: actionsOf(...names) });
const { roles, actions } = ABILITIES['no learners'];

/** How each tier is driven. Where `migrates`, a session is in one member's memory, and has to be sent to another. */
export const FLAVOURS = {
  emqx: { core: { driver: 'emqx' }, edge: { driver: 'emqx-replicant' }, migrates: true },
  nats: { core: { driver: 'nats' }, edge: { driver: 'nats-leaf' } },
  'cores that drain only': {
    core: { roles, actions: { ...actions, ...actionsOf('drain') } },
    edge: commanded('drain'),
  },
  'drain and undrain': { edge: commanded('drain', 'undrain'), migrates: true },
  'drain only': { edge: commanded('drain') },
  'no drain': { edge: commanded() },
};
export type Flavour = keyof typeof FLAVOURS;
