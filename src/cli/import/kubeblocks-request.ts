import type { Field } from './field.ts';
import { Unfit } from './field.ts';
import type { Format, Siblings } from './format.ts';
import { engineOf, engineOfComponent, mainComponentOf, memberOf, versionOf } from './kubeblocks-cluster.ts';
import { batonObject, nameOf } from './metadata.ts';
import { parametersOf, resourcesOf } from './parts.ts';
import { KEPT_EMPTY } from './pruning.ts';

interface Target {
  kind?: 'MemberSet';
  name: string;
  /** Of a Cluster, if its manifest or the component's name tells. */
  engine?: string;
  replicas?: unknown;
}

/** Undefined if the component was left out of its Cluster. */
function targetOf(cluster: string, component: string | undefined, siblings: Siblings): Target | undefined {
  const named = (kind: string, name: string): Field | undefined =>
    siblings(kind).find((one) => one.at('metadata', 'name').value === name);
  const set = `${cluster}-${component}`;
  const machine = named('ReplicatedStateMachine', set);
  if (machine) return { kind: 'MemberSet', name: set, replicas: machine.at('spec', 'replicas').value ?? 1 };
  const source = named('Cluster', cluster);
  const main = source && mainComponentOf(source);
  if (main && component !== undefined && main.at('name').value !== component) return undefined;
  return {
    name: cluster,
    engine: engineOfComponent(main) ?? engineOf(component),
    replicas: main && (main.at('replicas').value ?? 1),
  };
}

const podOf = (pod: string, { name, engine }: Target): string => (engine ? memberOf(pod, name, engine) : pod);

function engineFor(part: Field, { engine }: Target): string {
  if (engine === undefined) throw new Unfit(part, "this depends on the engine. Give the Cluster's manifest too.");
  return engine;
}

function scale(part: Field, target: Target): object {
  if (part.at('replicas').isSet) return { replicas: part.at('replicas').count() };
  if (typeof target.replicas !== 'number')
    throw new Unfit(part, "Baton scales to a number, not by one. Give the Cluster's manifest too.");
  const retire = part
    .at('scaleIn', 'onlineInstancesToOffline')
    .items()
    .map((pod) => podOf(pod.text() ?? '', target));
  const [more = 0, fewer = retire.length] = ['scaleOut', 'scaleIn'].map((way) =>
    part.at(way, 'replicaChanges').count(),
  );
  return { replicas: target.replicas + more - fewer, retire };
}

function switchover(part: Field, target: Target, isOld: boolean): object {
  const candidate = part.at(isOld ? 'instanceName' : 'candidateName').text();
  if (!isOld) part.at('instanceName').leave('Baton hands over from whichever member leads.');
  return candidate === undefined || candidate === '*' ? KEPT_EMPTY : { candidate: podOf(candidate, target) };
}

function reconfigure(part: Field, target: Target): object {
  const files = part
    .at('configurations')
    .items()
    .flatMap((one) => one.at('keys').items());
  for (const holder of [...part.at('configurations').items(), ...files]) holder.either('name', 'key').whole();
  const pairs = [part, ...files].flatMap((holder) => holder.at('parameters').items());
  const [set, reset] = [true, false].map((hasValue) =>
    pairs.filter((pair) => (pair.at('value').value !== undefined) === hasValue),
  );
  const engine = engineFor(part, target);
  return {
    parameters: parametersOf(
      engine,
      engine,
      (set ?? []).map((pair) => [pair.at('key').text() ?? '', pair.at('value')]),
    ),
    reset: reset?.map((pair) => pair.at('key').text()),
  };
}

function expandVolume(part: Field, { kind }: Target): object {
  const claim = part.at('volumeClaimTemplates', 0);
  const volume = claim.at('name').text();
  return { volume: kind && volume, size: claim.at('storage').whole() };
}

const listed = (field: Field): Field[] => (Array.isArray(field.value) ? field.items() : [field]);

/** For each type, its part for each component, and the verb that a part becomes. */
const TYPES: Record<string, [(spec: Field) => Field, (part: Field, target: Target, isOld: boolean) => object]> = {
  Restart: [(spec) => spec.at('restart'), () => ({ restart: KEPT_EMPTY })],
  Stop: [(spec) => spec.at('stop'), () => ({ stop: KEPT_EMPTY })],
  Start: [(spec) => spec.at('start'), () => ({ start: KEPT_EMPTY })],
  Switchover: [(spec) => spec.at('switchover'), (...given) => ({ switchover: switchover(...given) })],
  HorizontalScaling: [(spec) => spec.at('horizontalScaling'), (part, target) => ({ scale: scale(part, target) })],
  VerticalScaling: [(spec) => spec.at('verticalScaling'), (part) => ({ resize: { resources: resourcesOf(part) } })],
  VolumeExpansion: [
    (spec) => spec.at('volumeExpansion'),
    (part, target) => ({ expandVolume: expandVolume(part, target) }),
  ],
  Reconfiguring: [
    (spec) => spec.either('reconfigures', 'reconfigure'),
    (part, target) => ({ reconfigure: reconfigure(part, target) }),
  ],
  RebuildInstance: [
    (spec) => spec.at('rebuildFrom'),
    (part, target) => ({ rebuild: { member: podOf(part.at('instances', 0, 'name').text() ?? '', target) } }),
  ],
  Upgrade: [
    (spec) => (spec.at('upgrade', 'components').isSet ? spec.at('upgrade', 'components') : spec.at('upgrade')),
    (part, target) => {
      const field = part.either('serviceVersion', 'clusterVersionRef');
      return { upgrade: { version: versionOf(engineOf(field.value) ?? engineFor(part, target), field) } };
    },
  ],
};

export const kubeBlocksRequest: Format = {
  kind: 'OpsRequest',
  apiVersions: ['apps.kubeblocks.io/v1alpha1', 'operations.kubeblocks.io/v1alpha1'],
  convert(source, siblings) {
    const [spec, name] = [source.at('spec'), nameOf(source)];
    const [type = '', cluster = ''] = [spec.at('type').text(), spec.either('clusterName', 'clusterRef').text()];
    if (source.at('status', 'phase').isSet) source.remark('it has begun or ended already, and would run again.');
    const timeoutSeconds = spec.at('timeoutSeconds').count() || undefined;
    if (type === 'Backup') {
      const own = spec.either('backup', 'backupSpec').at('backupName').text();
      return [batonObject('Backup', source, { target: { name: cluster }, timeoutSeconds }, own)];
    }
    const [partsOf, verbOf] = (Object.hasOwn(TYPES, type) ? TYPES[type] : undefined) ?? [];
    if (!partsOf || !verbOf)
      throw new Unfit(
        spec.at('type'),
        `Baton has no Operation for it. It reads Backup, ${Object.keys(TYPES).join(', ')}.`,
      );
    for (const wait of ['ttlSecondsBeforeAbort', 'preConditionDeadlineSeconds'])
      spec.at(wait).grant([0], 'an Operation waits for its turn, within timeoutSeconds.');
    const common = {
      timeoutSeconds,
      ttlSecondsAfterFinished: spec.at('ttlSecondsAfterSucceed').count() || undefined,
      cancel: spec.at('cancel').flag(),
    };
    const isOld = String(source.at('apiVersion').value).startsWith('apps.');
    const parts = listed(partsOf(spec));
    return parts.flatMap((part, index) => {
      const target = targetOf(cluster, part.at('componentName').text(), siblings);
      if (!target) return part.leave('that component is not imported.') ?? [];
      const operation = { target: { kind: target.kind, name: target.name }, ...verbOf(part, target, isOld), ...common };
      return batonObject('Operation', source, operation, parts.length > 1 ? `${name}-${index + 1}` : name);
    });
  },
};
