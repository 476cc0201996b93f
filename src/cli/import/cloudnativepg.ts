import { z } from 'zod';
import { serviceType } from '../../api/metadata.ts';
import { quantity } from '../../api/schema.ts';
import { backupOf } from './cloudnativepg-backup.ts';
import type { Field } from './field.ts';
import type { Format } from './format.ts';
import { batonObject, nameOf, podMetadataOf, secretNamed } from './metadata.ts';
import {
  looseSpread,
  parametersOf,
  placementRule,
  resourcesOf,
  storageOf,
  versionFor,
  versionOfImage,
} from './parts.ts';

const API_VERSIONS = ['postgresql.cnpg.io/v1'];
const DEFAULT_VERSION = '18';
const DEFAULT_PARAMETERS = { archive_timeout: '5min', max_parallel_workers: 32, max_worker_processes: 32 };
const APPLICATION = 'app';
const BY_HOST = 'kubernetes.io/hostname';

function versionOf(spec: Field): string | undefined {
  const major = spec.at('imageCatalogRef', 'major');
  if (major.isSet) return versionFor('postgres', String(major.count()), major);
  const image = spec.at('imageName');
  if (!image.isSet) return DEFAULT_VERSION;
  const version = versionOfImage('postgres', image);
  if (version !== undefined && !/(^|\/)postgres(ql)?:/.test(String(image.value)))
    image.leave("it may have extensions that Baton's image lacks. Use an Engine whose image has them.");
  return version;
}

function durabilityOf(spec: Field): string {
  const rule = spec.at('postgresql', 'synchronous');
  const majority = [0, Math.floor(Number(spec.at('instances').value ?? 1) / 2)];
  const [least, most] = [spec.at('minSyncReplicas'), spec.at('maxSyncReplicas')];
  for (const count of [rule.at('number'), least, most])
    count.grant(majority, 'Baton waits for a majority of the members.');
  rule.at('method').grant(['any'], 'Baton waits for any of the followers.');
  rule.at('failoverQuorum').grant([true], 'Baton always counts a quorum before a failover.');
  if (rule.isSet) return rule.at('dataDurability').text() === 'preferred' ? 'Preferred' : 'Required';
  return least.value ? 'Required' : most.value ? 'Preferred' : 'Async';
}

function schedulingOf(spec: Field, set: string): object {
  const affinity = spec.at('affinity');
  const isSpread = affinity.at('enablePodAntiAffinity').flag() ?? true;
  const isStrict = affinity.at('podAntiAffinityType').text() === 'required' && isSpread;
  const spread = looseSpread(set, affinity.at('topologyKey').text() ?? BY_HOST, isStrict);
  const given = placementRule(spec.at('topologySpreadConstraints'));
  if (given && isStrict)
    affinity.at('podAntiAffinityType').leave('topologySpreadConstraints takes its place. Add it there.');
  return {
    nodeSelector: affinity.at('nodeSelector').texts(),
    tolerations: affinity.at('tolerations').whole(),
    affinity: {
      nodeAffinity: affinity.at('nodeAffinity').whole(),
      podAffinity: placementRule(affinity.at('additionalPodAffinity')),
      podAntiAffinity: placementRule(affinity.at('additionalPodAntiAffinity')),
    },
    topologySpreadConstraints: given ?? spread,
    priorityClassName: spec.at('priorityClassName').text(),
  };
}

function roleOf(role: Field): object[] {
  if (role.at('ensure').value === 'absent' || role.at('name').value === APPLICATION) {
    role.leave(`Baton drops no role, and makes ${APPLICATION} itself.`);
    return [];
  }
  const secretName = role.at('login').flag() ? secretNamed(role.at('passwordSecret', 'name')) : undefined;
  if (role.at('login').value && !secretName) role.at('login').leave('a role logs in only with a passwordSecret.');
  for (const right of ['superuser', 'createdb', 'createrole', 'replication', 'bypassrls'])
    role.at(right).grant([false], 'a Cluster cannot grant this. Use SQL.');
  for (const [name, usual] of Object.entries({ ensure: 'present', inherit: true, connectionLimit: -1 }))
    role.at(name).grant([usual]);
  return [{ name: role.at('name').text(), secretName, memberOf: role.at('inRoles').take(z.array(z.string())) }];
}

function contentsOf(spec: Field): object {
  const initdb = spec.at('bootstrap', 'initdb');
  for (const way of ['recovery', 'pg_basebackup'])
    spec
      .at('bootstrap', way)
      .leave('Baton does not read that source. To bring the data, add bootstrap.replicate or bootstrap.adopt.');
  initdb.at('dataChecksums').grant([true], 'checksums are always on.');
  initdb.at('encoding').grant(['UTF8'], 'the encoding is always UTF8.');
  const name = initdb.at('database').text() ?? APPLICATION;
  const owner = initdb.at('owner').text() ?? name;
  const secretName = secretNamed(initdb.at('secret', 'name'));
  const roles = spec.at('managed', 'roles').items().flatMap(roleOf);
  if (owner === APPLICATION)
    return { credentials: { secretName }, roles, databases: name === APPLICATION ? [] : [{ name }] };
  if (name === APPLICATION) initdb.at('owner').leave(`the database ${APPLICATION} belongs to the user ${APPLICATION}.`);
  if (!secretName) initdb.remark(`Baton makes up no password for ${owner}: give that role a secretName.`);
  return {
    roles: [{ name: owner, secretName }, ...roles.filter((role) => Reflect.get(role, 'name') !== owner)],
    databases: name === APPLICATION ? [] : [{ name, owner }],
  };
}

function serviceOf(spec: Field): object | undefined {
  const service = spec
    .at('managed', 'services', 'additional')
    .items()
    .find((one) => one.at('selectorType').value === 'rw');
  service?.at('selectorType').whole();
  const template = service?.at('serviceTemplate');
  return (
    template && {
      type: template.at('spec', 'type').take(serviceType),
      annotations: template.at('metadata', 'annotations').texts(),
    }
  );
}

function componentOf(spec: Field, set: string): object {
  const storage = spec.at('storage');
  const template = storageOf(storage.at('pvcTemplate'));
  const parameters = spec.at('postgresql', 'parameters').items();
  const delay = spec.at('failoverDelay').take(z.int().max(600));
  storage.at('resizeInUseVolumes').grant([true]);
  return {
    replicas: spec.at('instances').count() ?? 1,
    storage: {
      size: storage.at('size').take(quantity) ?? template.size,
      storageClassName: storage.at('storageClass').text() ?? template.storageClassName,
    },
    resources: resourcesOf(spec.at('resources')),
    parameters: {
      ...DEFAULT_PARAMETERS,
      ...parametersOf(
        'postgres',
        'postgres',
        parameters.map((one) => [one.key.toLowerCase(), one]),
      ),
    },
    durability: durabilityOf(spec),
    failover: { detectionSeconds: delay && delay > 2 ? delay : undefined },
    scheduling: schedulingOf(spec, set),
    service: serviceOf(spec),
    podMetadata: podMetadataOf(spec.at('inheritedMetadata')),
  };
}

const cluster: Format = {
  kind: 'Cluster',
  apiVersions: API_VERSIONS,
  convert(source, siblings) {
    const [spec, name] = [source.at('spec'), nameOf(source)];
    const annotation = (key: string): string | undefined =>
      source.at('metadata', 'annotations', `cnpg.io/${key}`).text();
    spec.at('enablePDB').grant([true], 'Baton always keeps a disruption budget.');
    spec.at('enableSuperuserAccess').grant([false], 'the superuser can log in only inside a pod.');
    spec.at('primaryUpdateStrategy').grant(['unsupervised'], 'Baton hands over by itself. See maintenanceWindow.');
    spec.at('primaryUpdateMethod').grant(['switchover'], 'Baton always hands over before it restarts a leader.');
    spec.at('replicationSlots', 'highAvailability', 'enabled').grant([true]);
    source.remark(
      `clients move from the Service ${name}-rw to ${name}-postgres, and from ${name}-ro to ${name}-postgres-read.`,
    );
    const schedules = siblings('ScheduledBackup').filter((one) => one.at('spec', 'cluster', 'name').value === name);
    const backup = backupOf(spec.at('backup'), schedules);
    const annotations = spec.at('serviceAccountTemplate', 'metadata', 'annotations').texts();
    return [
      batonObject('Cluster', source, {
        engine: 'postgres',
        version: versionOf(spec),
        components: { postgres: componentOf(spec, `${name}-postgres`) },
        ...contentsOf(spec),
        tls: { secretName: secretNamed(spec.at('certificates', 'serverTLSSecret')) },
        ...backup,
        ...(annotations && { identity: { annotations } }),
        retention: { whenDeleted: 'Delete', whenScaled: 'Delete' },
        stopped: annotation('hibernation') === 'on' || undefined,
        paused: annotation('reconciliationLoop') === 'disabled' || undefined,
      }),
    ];
  },
};

export const cloudNativePg: Format[] = [
  cluster,
  {
    kind: 'ScheduledBackup',
    apiVersions: API_VERSIONS,
    alone: 'it needs its Cluster in the same input, with S3 and no other schedule.',
  },
];
