import { z } from 'zod';
import { LABEL } from '../../api/names.ts';
import { rebalancing } from '../../api/tiers.ts';
import type { Field } from './field.ts';
import type { Format } from './format.ts';
import { batonObject, nameOf, podMetadataOf } from './metadata.ts';
import { resourcesOf, schedulingOf, serviceOf, storageOf, versionOfImage } from './parts.ts';
import { KEPT_EMPTY, pruned } from './pruning.ts';

const GROUP = 'apps.emqx.io';
const budget = z.union([z.int().min(0), z.string().regex(/^\d+%$/)]);

function evacuationOf(strategy: Field, isSecond: boolean): object {
  const evacuation = strategy.at('evacuationStrategy');
  evacuation.at('type').grant(['NodeEvacuation'], 'Baton always drains a node.');
  return {
    'evacuation.conn_evict_rate': evacuation.either('connectionEvictionRate', 'connEvictRate').count() ?? 1000,
    'evacuation.sess_evict_rate': evacuation.either('sessionEvictionRate', 'sessEvictRate').count() ?? 1000,
    'evacuation.wait_takeover': evacuation.at('waitTakeover').count() ?? 10,
    'evacuation.wait_health_check': evacuation.at('waitHealthCheck').count() ?? (isSecond ? undefined : 60),
  };
}

/** JSON is HOCON too. */
function configurationOf(source: Field): { name: string; secret: object } | undefined {
  const config = source.at('spec', 'config');
  const roots = config.at('roots').whole();
  const stringData = pruned({
    'data.conf': config.at('data').text(),
    'roots.conf': roots && JSON.stringify(roots, undefined, 2),
  });
  config.at('mode').grant(['Merge'], "Baton lays documents over EMQX's defaults.");
  const name = `${nameOf(source)}-config`;
  const metadata = { name, namespace: source.at('metadata', 'namespace').text(), labels: { [LABEL.watch]: 'true' } };
  return stringData ? { name, secret: { apiVersion: 'v1', kind: 'Secret', metadata, stringData } } : undefined;
}

const broker: Format = {
  kind: 'EMQX',
  apiVersions: [`${GROUP}/v2beta1`, `${GROUP}/v3beta1`],
  convert(source) {
    const [spec, name] = [source.at('spec'), nameOf(source)];
    const isSecond = String(source.at('apiVersion').value).endsWith('v2beta1');
    const [core, replicant, strategy] = [
      spec.at('coreTemplate'),
      spec.at('replicantTemplate'),
      spec.at('updateStrategy'),
    ];
    const [listeners, configuration] = [spec.at('listenersServiceTemplate'), configurationOf(source)];
    const soak = strategy.at('initialDelaySeconds').count() ?? (isSecond ? 10 : undefined);
    strategy.at('type').whole();
    listeners.at('enabled').grant([true]);
    spec.at('clusterDomain').grant(['cluster.local'], "it is set for all Clusters, in Baton's chart.");
    source.remark(`clients move from the Service ${name}-listeners to ${name}-emqx.`);
    const tier = (template: Field, component: string, update: object, replicas = 2): object => ({
      replicas: template.at('spec', 'replicas').count() ?? replicas,
      resources: resourcesOf(template.at('spec', 'resources')),
      parameters: evacuationOf(strategy, isSecond),
      update: { minReadySeconds: template.at('spec', 'minReadySeconds').count() ?? soak, ...update },
      scheduling: schedulingOf(template.at('spec'), `${name}-${component}`),
      podMetadata: podMetadataOf(template.at('metadata')),
    });
    const hasReplicants = replicant.value !== undefined;
    const service = serviceOf(listeners.at('spec', 'type'), listeners.at('metadata', 'annotations'));
    // The second version starts a whole new set before it drains the old one.
    const surge = {
      maxSurge: strategy.at('replicants', 'maxSurge').take(budget) ?? (isSecond ? '100%' : 0),
      maxUnavailable: strategy.at('replicants', 'maxUnavailable').take(budget) ?? (isSecond ? 0 : 1),
      revisionHistoryLimit: spec.at('revisionHistoryLimit').take(z.int().min(0).max(10)),
    };
    const storage = storageOf(core.at('spec').either('persistentVolumeClaimSpec', 'volumeClaimTemplates'));
    const cluster = batonObject('Cluster', source, {
      engine: 'emqx',
      version: versionOfImage('emqx', spec.at('image')),
      components: {
        core: {
          ...tier(core, 'core', {}, core.value === undefined ? 1 : 2),
          storage: { ...storage, size: storage.size ?? '500Mi' },
          configFrom: configuration && [{ secretRef: { name: configuration.name } }],
          service: hasReplicants ? undefined : service,
        },
        replicant: hasReplicants ? { ...tier(replicant, 'replicant', surge), service } : undefined,
      },
      retention: isSecond ? undefined : { whenDeleted: 'Delete', whenScaled: 'Delete' },
    });
    return configuration ? [configuration.secret, cluster] : [cluster];
  },
};

const REBALANCING: Record<keyof typeof rebalancing.shape, string> = {
  connectionEvictionRate: 'connEvictRate',
  sessionEvictionRate: 'sessEvictRate',
  waitHealthCheckSeconds: 'waitHealthCheck',
  waitTakeoverSeconds: 'waitTakeover',
  absoluteConnectionThreshold: 'absConnThreshold',
  absoluteSessionThreshold: 'absSessThreshold',
  relativeConnectionThreshold: 'relConnThreshold',
  relativeSessionThreshold: 'relSessThreshold',
};

const rebalance: Format = {
  kind: 'Rebalance',
  apiVersions: [`${GROUP}/v2beta1`, `${GROUP}/v1beta4`],
  convert(source) {
    const spec = source.at('spec');
    spec.at('instanceKind').grant(['EMQX']);
    const settings = Object.entries(REBALANCING).map(([own, theirs]) => [
      own,
      spec.at('rebalanceStrategy', theirs).whole(),
    ]);
    const target = { name: spec.at('instanceName').text() };
    return [
      batonObject('Operation', source, { target, rebalance: pruned(Object.fromEntries(settings)) ?? KEPT_EMPTY }),
    ];
  },
};

export const emqx: Format[] = [broker, rebalance];
