import { z } from 'zod';
import { serviceType } from '../../api/metadata.ts';
import { memberName, membersServiceName } from '../../api/names.ts';
import { MAX_REPLICAS, update } from '../../api/replication.ts';
import type { Field } from './field.ts';
import { Unfit } from './field.ts';
import type { Format } from './format.ts';
import { actionsOf } from './kubeblocks-actions.ts';
import { batonObject, nameOf, podMetadataOf } from './metadata.ts';
import { pruned } from './pruning.ts';

const ACCESS: Record<string, string> = { None: 'None', Readonly: 'ReadOnly', ReadWrite: 'ReadWrite' };
const ROLE_LABEL = 'kubeblocks.io/role';

const roleOf = (role: Field): object => ({
  name: role.at('name').text() ?? 'leader',
  leader: role.at('isLeader').flag(),
  voter: role.at('canVote').flag(),
  access: ACCESS[role.at('accessMode').take(z.enum(Object.keys(ACCESS))) ?? 'ReadWrite'],
});

function environmentOf(spec: Field, name: string, replicas: number): object[] {
  const hosts = Array.from(
    { length: Math.min(replicas, MAX_REPLICAS) },
    (_, ordinal) => `${memberName(name, ordinal)}.${membersServiceName(name)}`,
  );
  const given = ['username', 'password'].flatMap((part) => {
    const value = spec.at('credential', part).take(z.looseObject({}));
    return value ? [{ name: `KB_RSM_${part.toUpperCase()}`, ...value }] : [];
  });
  return [
    ...['KB_RSM_N', 'KB_REPLICA_COUNT'].map((variable) => ({ name: variable, value: String(replicas) })),
    ...['KB_RSM', 'KB'].flatMap((prefix) =>
      hosts.map((value, ordinal) => ({ name: `${prefix}_${ordinal}_HOSTNAME`, value })),
    ),
    ...given,
  ];
}

const fieldsOf = (holder: Field, skipped: string[]): object =>
  Object.fromEntries(
    holder.items().flatMap((field) => (skipped.includes(field.key) ? [] : [[field.key, field.whole() ?? field.value]])),
  );

/** The first container is the engine. Kubernetes' defaults are written out where Baton's are stricter. */
function podOf(pod: Field, env: object[]): object {
  const [first, ...sidecars] = pod.at('containers').items();
  if (!first?.at('command').isSet)
    throw new Unfit(
      pod.at('containers', 0, 'command'),
      "Baton's agent starts the engine, so write out the image's entry point here.",
    );
  first.at('name').whole();
  first.at('readinessProbe').leave("a member is ready by the engine's role.");
  const engine = {
    name: 'engine',
    securityContext: {},
    ...fieldsOf(first, ['name', 'readinessProbe', 'env']),
    env: [
      ...env,
      ...first
        .at('env')
        .items()
        .map((variable) => variable.whole()),
    ],
  };
  const containers = [engine, ...sidecars.map((sidecar) => sidecar.whole())];
  return { automountServiceAccountToken: true, enableServiceLinks: true, ...fieldsOf(pod, ['containers']), containers };
}

function serviceOf(service: Field, set: string): unknown {
  const ports = service
    .at('spec', 'ports')
    .items()
    .map((port) => ({
      name: port.at('name').text(),
      port: port.at('port').count(),
      targetPort: port.at('targetPort').count(),
    }));
  const role = service.at('spec', 'selector', ROLE_LABEL).text();
  return pruned({
    name: service.at('metadata', 'name').text()?.replace(`${set}-`, ''),
    roles: role && [role],
    type: service.at('spec', 'type').take(serviceType),
    annotations: service.at('metadata', 'annotations').texts(),
    ports,
  });
}

export const kubeBlocksMachine: Format = {
  kind: 'ReplicatedStateMachine',
  apiVersions: ['workloads.kubeblocks.io/v1alpha1'],
  convert(source) {
    const [spec, name] = [source.at('spec'), nameOf(source)];
    const replicas = spec.at('replicas').count() ?? 1;
    const [actions, main] = [actionsOf(spec), spec.at('service', 'spec')];
    const port = main.at('ports', 0, 'port').count();
    for (const own of [spec.at('selector'), spec.at('serviceName'), main.at('ports', 0, 'name')]) own.whole();
    main
      .at('ports', 0, 'targetPort')
      .grant([port], "Baton's Service has the engine's own port. Set spec.port to that.");
    main.at('ports', 0, 'protocol').grant(['TCP']);
    spec.at('podManagementPolicy').grant(['Parallel'], 'Baton starts all members together.');
    spec.at('updateStrategy', 'type').whole();
    spec.at('replicas').remark('KB_RSM_N and the host names are written out for this size.');
    if (JSON.stringify(spec.value ?? '').includes('-headless'))
      spec.remark(
        `the headless Service is now ${membersServiceName(name)}. Correct any script that names the old one.`,
      );
    const claims = spec.at('volumeClaimTemplates').items();
    return [
      batonObject('MemberSet', source, {
        replicas: replicas || 1,
        stopped: replicas === 0 || undefined,
        paused: spec.at('paused').flag(),
        port,
        service: { type: main.at('type').take(serviceType) },
        services: spec
          .at('alternativeServices')
          .items()
          .map((service) => serviceOf(service, name)),
        update: { strategy: spec.at('memberUpdateStrategy').take(update.shape.strategy) },
        ...(actions.roleProbe
          ? { roles: spec.at('roles').items().map(roleOf) }
          : spec.at('roles').leave('roles need a roleProbe.')),
        actions,
        template: {
          metadata: podMetadataOf(spec.at('template', 'metadata')),
          spec: podOf(spec.at('template', 'spec'), environmentOf(spec, name, replicas)),
        },
        volumeClaimTemplates: claims.map((claim) => ({
          metadata: { name: claim.at('metadata', 'name').text() },
          spec: claim.at('spec').whole(),
        })),
      }),
    ];
  },
};
