import { ApiError } from '../../../src/kube/transport.ts';
import type { Faults } from '../api/connection.ts';
import { API } from '../world/network.ts';
import type { OperatorPod } from '../world/operator-pod.ts';
import type { Site } from '../world/site.ts';
import type { Fault, Injection } from './fault.ts';

const REFUSALS = [
  new ApiError(409, 'Conflict', 'the object has been modified'),
  new ApiError(429, 'TooManyRequests', 'too many requests', 1000),
  new ApiError(500, 'InternalError', 'etcd timed out'),
  new ApiError(503, 'Unavailable', 'the server is restarting'),
];

function onOperator(weight: number, inject: (operator: OperatorPod, world: Site) => Injection): Fault {
  return {
    weight,
    inject(world) {
      const operator = (world.stage.chance(0.8) && world.activeOperator) || world.stage.pick(world.operators);
      const injection = inject(operator, world);
      return { ...injection, what: `${operator.name}: ${injection.what}` };
    },
  };
}

function onCalls(weight: number, what: string, faults: (world: Site) => Faults): Fault {
  return onOperator(weight, (operator, world) => {
    operator.faults = faults(world);
    const heal = () => {
      operator.faults = {};
      for (const connection of operator.connections) connection.dropWatches();
    };
    return { what, heal };
  });
}

export const CONTROL_PLANE_FAULTS: Fault[] = [
  onOperator(2, ({ process }) => {
    process.kill();
    return { what: 'is killed' };
  }),
  onOperator(6, ({ name, process }, { stage }) => {
    process.crashAfter(stage.between(0, 24), () => {
      stage.note('fault', `${name}: crashes between two steps`);
      process.kill();
    });
    return { what: 'will crash', heal: () => process.crashAfter(Infinity, () => {}) };
  }),
  onOperator(3, ({ process }) => {
    process.pause();
    return { what: 'is paused', heal: () => process.resume() };
  }),
  onCalls(3, 'believes that it holds the Lease, as the other may', () => ({
    request: ({ kind, verb, body }) =>
      kind.plural === 'leases' && verb === 'replace' ? { answerWith: body } : undefined,
  })),
  onCalls(2, 'meets 409, 429 and 5xx', ({ stage }) => ({
    request: () => (stage.chance(0.3) ? { refuseWith: stage.pick(REFUSALS) } : undefined),
  })),
  onCalls(2, 'loses replies', ({ stage }) => ({
    request: () =>
      stage.chance(0.3) ? stage.pick([{ replyDelayMs: Infinity }, { replyWith: REFUSALS[2] }]) : undefined,
  })),
  onCalls(2, 'has requests applied late', ({ stage }) => ({
    request: ({ kind }) =>
      kind.plural !== 'leases' && stage.chance(0.4) ? { requestDelayMs: stage.between(100, 12_000) } : undefined,
  })),
  onCalls(3, 'has a stale cache', ({ stage }) => {
    const [plural, delayMs] = [
      stage.pick(['pods', 'membersets', 'clusters', 'services', 'operations']),
      stage.between(200, 8000),
    ];
    return { eventDelayMs: ({ kind }) => (kind.plural === plural ? delayMs : 1) };
  }),
  onOperator(2, (operator, { stage }) => {
    operator.faults = { eventDelayMs: () => Infinity };
    const heal = () => {
      operator.faults = {};
      stage.api.compact();
      for (const connection of operator.connections) connection.dropWatches();
    };
    return { what: 'misses events, and then meets 410', heal };
  }),
  {
    weight: 1,
    inject: ({ stage }) => ({
      what: 'the API server is down',
      heal: stage.network.cut((from, to) => from === API || to === API),
    }),
  },
];
