import { z } from 'zod';
import { retention, update } from '../../api/replication.ts';
import { listOf } from '../../base/wording.ts';
import type { Field } from './field.ts';
import { Unfit } from './field.ts';
import type { Format } from './format.ts';
import { batonObject, nameOf, podMetadataOf, secretNamed } from './metadata.ts';
import { looseSpread, resourcesOf, schedulingOf, serviceOf, storageOf, versionFor } from './parts.ts';

const ENGINES = { postgres: /postgres/, valkey: /^(valkey|redis)(?!.*(sentinel|cluster|proxy))/, etcd: /etcd/ };

const definitionOf = (component: Field): Field => component.either('componentDef', 'componentDefRef', 'name');

export const engineOf = (definition: unknown): string | undefined =>
  Object.entries(ENGINES).find(([, pattern]) => pattern.test(String(definition)))?.[0];

/** The one that holds the data. Baton needs no Sentinel beside it. */
export const mainComponentOf = (cluster: Field): Field | undefined =>
  cluster
    .at('spec', 'componentSpecs')
    .items()
    .find((component) => engineOf(definitionOf(component).value));

export const engineOfComponent = (component: Field | undefined): string | undefined =>
  component && engineOf(definitionOf(component).value);

export function versionOf(engine: string, field: Field): string | undefined {
  const wanted = /\d+(\.\d+){0,2}/.exec(field.text() ?? '')?.[0];
  return wanted === undefined ? field.leave('it names no version.') : versionFor(engine, wanted, field);
}

/** A member keeps its number, and takes the name of Baton's set. */
export const memberOf = (pod: string, cluster: string, engine: string): string =>
  `${cluster}-${engine}-${/\d*$/.exec(pod)?.[0]}`;

function placementOf(spec: Field, component: Field, set: string): object {
  const own = (name: string): Field => (component.at(name).isSet ? component : spec).at(name);
  if (own('schedulingPolicy').isSet) return schedulingOf(own('schedulingPolicy'), set);
  const affinity = own('affinity');
  const isStrict = affinity.at('podAntiAffinity').text() === 'Required';
  const keys = affinity.at('topologyKeys').take(z.array(z.string())) ?? [undefined];
  affinity.at('tenancy').grant(['SharedNode']);
  return {
    nodeSelector: affinity.at('nodeLabels').texts(),
    tolerations: own('tolerations').whole(),
    topologySpreadConstraints: keys.flatMap((key) => looseSpread(set, key, isStrict)),
  };
}

function componentOf(source: Field, component: Field, engine: string): object {
  const [spec, name] = [source.at('spec'), nameOf(source)];
  const claims = component.at('volumeClaimTemplates').items();
  const claim = claims.find((one) => one.at('name').value === 'data') ?? component.at('volumeClaimTemplates', 0);
  const service = component.at('services', 0);
  for (const other of claims) if (other !== claim) other.leave('a member has one volume.');
  for (const label of [claim.at('name'), component.at('name'), definitionOf(component)]) label.whole();
  component.at('podUpdatePolicy').grant(['PreferInPlace']);
  return {
    replicas: component.at('replicas').count() ?? spec.at('replicas').count() ?? 1,
    storage: claim.isSet ? storageOf(claim.at('spec')) : { size: spec.at('storage', 'size').whole() },
    resources: component.at('resources').isSet
      ? resourcesOf(component.at('resources'))
      : { limits: { cpu: spec.at('resources', 'cpu').whole(), memory: spec.at('resources', 'memory').whole() } },
    durability: engine === 'postgres' ? 'Async' : undefined,
    retire: component
      .at('offlineInstances')
      .take(z.array(z.string()))
      ?.map((pod) => memberOf(pod, name, engine)),
    update: { strategy: component.at('updateStrategy').take(update.shape.strategy) },
    scheduling: placementOf(spec, component, `${name}-${engine}`),
    service: serviceOf(service.at('serviceType'), service.at('annotations')),
    podMetadata: podMetadataOf(component),
  };
}

function tlsOf(component: Field): object {
  const issuer = component.at('issuer');
  const isOn = component.at('tls').flag() === true;
  issuer.at('name').whole();
  for (const [field, key] of Object.entries({ ca: 'ca.crt', cert: 'tls.crt', key: 'tls.key' }))
    issuer.at('secretRef', field).grant([key], `Baton reads the key ${key}. Copy it there.`);
  return {
    mode: isOn ? undefined : 'Disabled',
    secretName: isOn ? secretNamed(issuer.at('secretRef', 'name')) : undefined,
  };
}

export const kubeBlocksCluster: Format = {
  kind: 'Cluster',
  apiVersions: ['apps.kubeblocks.io/v1alpha1', 'apps.kubeblocks.io/v1'],
  convert(source) {
    const [spec, component] = [source.at('spec'), mainComponentOf(source)];
    const engine = engineOfComponent(component);
    if (!component || !engine)
      throw new Unfit(
        spec.at('componentSpecs'),
        `no component is ${listOf(Object.keys(ENGINES), 'or')}. For another engine, import its ReplicatedStateMachine, or write an Engine.`,
      );
    for (const other of spec.at('componentSpecs').items())
      if (other !== component) other.leave('a Cluster has one engine, and Baton itself elects the leader.');
    for (const name of ['clusterDef', 'clusterDefinitionRef', 'topology']) spec.at(name).whole();
    spec.at('backup').leave('its BackupRepo is not read. Write spec.backup, with the bucket.');
    const policy = spec.at('terminationPolicy');
    const ending = policy.text();
    if (ending === 'WipeOut') policy.remark('Baton deletes the volumes, and never a backup.');
    const kept = component.at('persistentVolumeClaimRetentionPolicy').take(retention.strict());
    const version = component.at('serviceVersion').isSet
      ? component.at('serviceVersion')
      : spec.at('clusterVersionRef');
    return [
      batonObject('Cluster', source, {
        engine,
        version: versionOf(engine, version),
        components: { [engine]: componentOf(source, component, engine) },
        tls: tlsOf(component),
        retention: {
          whenDeleted: ending === 'Delete' || ending === 'WipeOut' ? 'Delete' : 'Retain',
          whenScaled: 'Delete',
          ...kept,
        },
        deletionProtection: ending === 'DoNotTerminate' || undefined,
        stopped: component.at('stop').flag(),
      }),
    ];
  },
};
