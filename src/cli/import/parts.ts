/** What several formats write as Kubernetes does. */
import type { Engine } from '../../api/engine.ts';
import { serviceType } from '../../api/metadata.ts';
import { quantity } from '../../api/schema.ts';
import { isWithin, majorOf } from '../../api/version-numbers.ts';
import { parameterFaults } from '../../clusters/parameters.ts';
import { spreadOf } from '../../control/pod-defaults.ts';
import { builtInEngines } from '../../engines/definitions.ts';
import type { Field } from './field.ts';

const engineNamed = (name: string): Engine | undefined => builtInEngines.find(({ metadata }) => metadata.name === name);

export function resourcesOf(resources: Field): object {
  const amounts = (side: string): object =>
    Object.fromEntries(
      ['cpu', 'memory', 'ephemeral-storage'].map((name) => [name, resources.at(side, name).take(quantity)]),
    );
  return { requests: amounts('requests'), limits: amounts('limits') };
}

export function storageOf(claim: Field): { size?: string | number; storageClassName?: string } {
  claim.at('accessModes').grant([['ReadWriteOnce']], "Baton's claims are ReadWriteOnce.");
  claim.at('storageClassName').leaveIfEmpty('a Cluster cannot ask for no class, and would get the default one.');
  claim.at('volumeMode').grant(['Filesystem']);
  return {
    size: claim.at('resources', 'requests', 'storage').take(quantity),
    storageClassName: claim.at('storageClassName').text(),
  };
}

/** Baton's default keeps members on different hosts. The others' let them share one. */
export const looseSpread = (set: string, topologyKey = 'kubernetes.io/hostname', isStrict = false): object[] => [
  { ...spreadOf(set), topologyKey, whenUnsatisfiable: isStrict ? 'DoNotSchedule' : 'ScheduleAnyway' },
];

/** A rule that selects pods goes by labels, and Baton's pods have others. */
export function placementRule(rule: Field): unknown {
  if (JSON.stringify(rule.value ?? '').includes('labelSelector'))
    rule.remark("check that its selectors fit Baton's labels, such as baton.dev/cluster.");
  return rule.whole();
}

export const schedulingOf = (pod: Field, set: string): object => ({
  nodeSelector: pod.at('nodeSelector').texts(),
  affinity: placementRule(pod.at('affinity')),
  tolerations: pod.either('tolerations', 'toleRations').whole(),
  topologySpreadConstraints: placementRule(pod.at('topologySpreadConstraints')) ?? looseSpread(set),
});

export const serviceOf = (type: Field, annotations: Field): object => ({
  type: type.take(serviceType),
  annotations: annotations.texts(),
});

/** The longest part of the version that the built-in Engine has, or else its major version. */
export function versionFor(engine: string, wanted: string, field: Field): string {
  const offered = engineNamed(engine)?.spec.versions.map(({ version }) => version) ?? [];
  const ranges = wanted.split('.').map((_, index, parts) => parts.slice(0, parts.length - index).join('.'));
  const range = ranges.find((one) => offered.some((version) => isWithin(version, one)));
  if (range === undefined)
    field.remark(`the Engine ${engine} has no version ${majorOf(wanted)}, only ${offered.join(', ')}: add one to it.`);
  else if (range !== wanted)
    field.remark(`the Engine ${engine} has no version ${wanted}, so this becomes its newest ${range}.`);
  return range ?? wanted;
}

export function versionOfImage(engine: string, image: Field): string | undefined {
  const tag = /:v?(\d+(\.\d+){0,2})[^/:]*$/.exec(String(image.value).replace(/@.*/, ''))?.[1];
  if (tag === undefined) return image.leave('its tag names no version. Set spec.version.');
  image.whole();
  image.remark(`only its version is kept. The image is that of the Engine ${engine}.`);
  return versionFor(engine, tag, image);
}

export function parametersOf(engine: string, component: string, given: [name: string, value: Field][]): object {
  const catalogue = engineNamed(engine)?.spec.components[component]?.parameters ?? {};
  const entries = given.map(([name, field]) => {
    const [fault] = parameterFaults('', { [name]: field.value }, catalogue, {});
    return [name, fault === undefined ? field.whole() : field.leave(fault.slice(fault.indexOf(': ') + 2))] as const;
  });
  return Object.fromEntries(entries);
}
