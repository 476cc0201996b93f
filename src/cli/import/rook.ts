import type { Field } from './field.ts';
import type { Format } from './format.ts';
import { batonObject, podMetadataOf, secretNamed, takeIdentity } from './metadata.ts';
import { placementRule, resourcesOf } from './parts.ts';

const API_VERSIONS = ['ceph.rook.io/v1'];
const USUAL_CLUSTER = 'rook-ceph';

const peersIn = (holder: Field): string[] =>
  holder
    .at('peers', 'secretNames')
    .items()
    .flatMap((name) => secretNamed(name) ?? []);

/** The pool itself stays Rook's. */
function peersOfPool(pool: Field): string[] {
  const mirroring = pool.at('spec', 'mirroring');
  if (!mirroring.at('peers', 'secretNames').isSet) return [];
  takeIdentity(pool);
  for (const kept of [...pool.at('spec').items(), ...mirroring.items(), ...pool.at('metadata').items()]) kept.whole();
  pool.remark(`keep this pool, and remove its peers. Each peer's Secret needs the key pool.`);
  return peersIn(mirroring);
}

const mirror: Format = {
  kind: 'CephRBDMirror',
  apiVersions: API_VERSIONS,
  convert(source, siblings) {
    const spec = source.at('spec');
    const placement = spec.at('placement');
    const rookCluster = siblings('CephCluster')[0]?.at('metadata', 'name').text();
    if (!rookCluster) source.remark(`the input has no CephCluster, so it is taken to be named ${USUAL_CLUSTER}.`);
    const affinities = ['nodeAffinity', 'podAffinity', 'podAntiAffinity'].map((name) => [
      name,
      placementRule(placement.at(name)),
    ]);
    return [
      batonObject('RbdMirror', source, {
        count: spec.at('count').count(),
        ceph: { rookCluster: rookCluster ?? USUAL_CLUSTER },
        peers: { secretNames: [...new Set([...peersIn(spec), ...siblings('CephBlockPool').flatMap(peersOfPool)])] },
        resources: resourcesOf(spec.at('resources')),
        scheduling: {
          affinity: Object.fromEntries(affinities) as object,
          tolerations: placement.at('tolerations').whole(),
          topologySpreadConstraints: placementRule(placement.at('topologySpreadConstraints')),
          priorityClassName: spec.at('priorityClassName').text(),
        },
        podMetadata: podMetadataOf(spec),
      }),
    ];
  },
};

export const rook: Format[] = [mirror];
