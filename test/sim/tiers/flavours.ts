const commanded = (...names) => ({
  stateless: true,
  actions: Object.fromEntries(names.map((name) => [name, { exec: { command: [name] } }])),
});

/** How each tier is driven. Where `migrates`, a session is in one member's memory, and has to be sent to another. */
export const FLAVOURS = {
  emqx: { core: { driver: 'emqx' }, edge: { driver: 'emqx-replicant' }, migrates: true },
  nats: { core: { driver: 'nats' }, edge: { driver: 'nats-leaf' } },
  'drain and undrain': { edge: commanded('drain', 'undrain'), migrates: true },
  'drain only': { edge: commanded('drain') },
  'no drain': { edge: commanded() },
};
export type Flavour = keyof typeof FLAVOURS;
