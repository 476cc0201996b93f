import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { MemberSet } from '../../../../src/api/member-set.ts';
import { keyringName, memberHost, membersServiceName } from '../../../../src/api/names.ts';
import { systemClock } from '../../../../src/base/clock.ts';
import { renderMemberSet } from '../../../../src/clusters/member-set.ts';
import { postgresEngine } from '../../../../src/engines/postgres/definition.ts';
import { pods, secrets, services } from '../../../../src/kube/kinds.ts';
import type { Pod } from '../../../../src/kube/objects.ts';
import { memberHostsOf } from '../../../../src/members/keyring/hosts.ts';
import { renderPod } from '../../../../src/members/pod.ts';
import { INIT_COMMAND } from '../../../../src/protocol/pod-layout.ts';
import { api, kubectl } from '../../../../tools/testbed/api.ts';
import { keyringFor } from '../../../../tools/testbed/keyrings.ts';
import { activeOperator } from '../../../../tools/testbed/operators.ts';
import { until } from '../../time.ts';
import { MEMBERS } from '../subject.ts';

export const HOST_PROGRAM = '/tmp/host.cjs';

/** None of Baton's, so that the operator never sees these pods. */
const LABELS = { contract: 'engine' };

export interface MemberPod {
  pod: Pod;
  host: string;
}

/** It is never stored: it only shapes the pods and the keyring. */
function memberSetIn(namespace: string, image: string): MemberSet {
  const cluster = { metadata: { name: 'contract', namespace, uid: 'none' }, spec: { engine: 'postgres' } };
  const { components } = postgresEngine.spec;
  const component = { cluster, name: 'postgres', image, runtime: components.postgres };
  const set = renderMemberSet({ ...component, catalogue: {}, dependents: [] }, undefined);
  return { ...set, metadata: { ...set.metadata, uid: 'none' } };
}

/** A member's pod, with no agent running and its data in memory. */
function idlePod(set: MemberSet, member: string, agentImage: string): Pod {
  const pod = renderPod({ set, member, claims: [], inputs: set.spec, installation: { agentImage } });
  const idle = { command: [...INIT_COMMAND, 'sleep', 'infinity'], readinessProbe: undefined };
  const inMemory = { name: 'baton-data', emptyDir: { medium: 'Memory' } };
  return {
    ...pod,
    metadata: { name: member, namespace: set.metadata.namespace, labels: LABELS },
    spec: {
      ...pod.spec,
      containers: pod.spec.containers.map((container) => ({ ...container, ...idle })),
      volumes: pod.spec.volumes.map((volume) => (volume.name === inMemory.name ? inMemory : volume)),
    },
  };
}

async function bundleHost(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('host.ts', import.meta.url))],
    bundle: true,
    write: false,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    external: ['pg-native'],
  });
  return outputFiles[0].text;
}

/** Running pods that can reach each other as members do, each with the host program in it. */
export async function startMemberPods(namespace: string, image: string): Promise<MemberPod[]> {
  const set = memberSetIn(namespace, image);
  const { name } = set.metadata;
  const keyring = await keyringFor(memberHostsOf(set), set.metadata);
  await api().create(secrets, { ...keyring, metadata: { name: keyringName(name), namespace } });
  await api().create(services, {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: membersServiceName(name), namespace },
    spec: { clusterIP: 'None', selector: LABELS, publishNotReadyAddresses: true },
  });
  const agentImage = (await activeOperator()).spec.containers[0].image;
  const program = await bundleHost();

  const start = async (member: string): Promise<MemberPod> => {
    const { metadata } = await api().create(pods, idlePod(set, member, agentImage));
    const pod = await until(systemClock, `${member} to run`, async () => {
      const found = await api().get(pods, metadata);
      return found.status?.phase === 'Running' && found;
    });
    await kubectl(['exec', '-i', '-n', namespace, member, '--', 'sh', '-c', `cat > ${HOST_PROGRAM}`], program);
    return { pod, host: memberHost(member, name, namespace) };
  };
  return Promise.all(MEMBERS.map(start));
}
