import { pods } from '../../../src/kube/kinds.ts';
import { fixture } from '../../sim/api/fixture.ts';
import type { ApiSubject, WithApi } from './subject.ts';

const READY = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };

export const withModelApi: WithApi = (body) => {
  const { client, clock, api } = fixture();
  const subject: ApiSubject = {
    client,
    clock,
    namespace: 'contract',
    untilReady: async (pod) => void api.patchStatus(pods, pod, { status: READY }),
    // The model judges a budget from the pods as they are.
    untilCounted: async () => {},
  };
  return clock.settle(body(subject));
};
