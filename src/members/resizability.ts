/** Whether a running pod can take a spec's resources in place, or has to be replaced. */
import type { MemberSetSpec, RevisionInputs } from '../api/member-set.ts';
import { ANNOTATION, LABEL } from '../api/names.ts';
import { amountOf } from '../api/quantity.ts';
import { isSameJson } from '../base/json.ts';
import type { Container, Pod } from '../kube/objects.ts';
import { engineAmong } from './engine-container.ts';
import { revisionInputsOf, revisionOf } from './revision.ts';

export type Resources = NonNullable<Container['resources']>;
type Amounts = NonNullable<Resources['limits']>;

const RESIZABLE = ['cpu', 'memory'];
const SIDES = ['requests', 'limits'] as const;

export const resourcesOf = ({ template }: RevisionInputs): Resources | undefined =>
  engineAmong(template.spec.containers)?.resources;

export const reportedBy = ({ status }: Pod): Resources | undefined => engineAmong(status?.containerStatuses)?.resources;

/** The pod's own spec does not tell what was asked for: admission adds defaults to it, and an autoscaler may change it. */
export function notedOn({ metadata }: Pod, annotation: string): Resources | undefined {
  try {
    return (JSON.parse(metadata.annotations?.[annotation] ?? 'null') as Resources | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** The CPU and memory that a new pod would get. The API server takes a missing request from the limit. */
export function amountsOf({ requests, limits }: Resources = {}): Record<(typeof SIDES)[number], Amounts> {
  const resizable = (amounts: Amounts = {}): Amounts =>
    Object.fromEntries(Object.entries(amounts).filter(([name]) => RESIZABLE.includes(name)));
  return { requests: resizable({ ...limits, ...requests }), limits: resizable(limits) };
}

/** Kubernetes rewrites a quantity in other units, and rounds it up to thousandths. */
function isSameAmount(a: Amounts[string] | undefined, b: Amounts[string] | undefined): boolean {
  return a === undefined || b === undefined ? a === b : Math.abs(amountOf(a) - amountOf(b)) < 0.000_99;
}

export function hasAmounts(actual: Resources | undefined, wanted: Resources): boolean {
  return SIDES.every((side) =>
    Object.entries(wanted[side] ?? {}).every(([name, amount]) => isSameAmount(actual?.[side]?.[name], amount)),
  );
}

/** To set a limit where there was none is to lower it. */
export function lowersLimit(name: string, before: Resources | undefined, after: Resources | undefined): boolean {
  const [from, to] = [before?.limits?.[name], after?.limits?.[name]];
  return to !== undefined && !isSameAmount(from, to) && amountOf(to) < amountOf(from ?? Infinity);
}

function withResources(inputs: RevisionInputs, resources: Resources | undefined): RevisionInputs {
  const { spec } = inputs.template;
  const containers = spec.containers.map((one) => (one.name === 'engine' ? { ...one, resources } : one));
  return { ...inputs, template: { spec: { ...spec, containers } } };
}

/** Of a new pod. A running one may be held in its class by the installer, which keeps the resources that it began with. */
function qualityOfService({ template: { spec }, actionImages = [] }: RevisionInputs): string {
  const given = [...spec.containers, ...(spec.initContainers ?? [])].map(({ resources }) => amountsOf(resources));
  const all = [...given, ...actionImages.map(() => amountsOf())];
  const isSet = (amount: Amounts[string] = 0): boolean => amountOf(amount) > 0;
  if (!all.some((one) => SIDES.some((side) => Object.values(one[side]).some(isSet)))) return 'BestEffort';
  const isGuaranteed = all.every(({ requests, limits }) =>
    RESIZABLE.every((name) => isSet(limits[name]) && isSameAmount(requests[name], limits[name])),
  );
  return isGuaranteed ? 'Guaranteed' : 'Burstable';
}

function fixedPartOf({ requests, limits, ...rest }: Resources = {}): object {
  const others = { cpu: undefined, memory: undefined };
  return { ...rest, requests: { ...requests, ...others }, limits: { ...limits, ...others } };
}

function objectionTo(inputs: RevisionInputs, earlier: Resources | undefined): string | undefined {
  const wanted = resourcesOf(inputs);
  if (!isSameJson(fixedPartOf(earlier), fixedPartOf(wanted))) return 'only CPU and memory can change in place';
  const [from, to] = [qualityOfService(withResources(inputs, earlier)), qualityOfService(inputs)];
  if (from !== to) return `its quality of service changes from ${from} to ${to}`;
  const [before, after] = [amountsOf(earlier), amountsOf(wanted)];
  if (SIDES.some((side) => Object.keys(before[side]).some((name) => !(name in after[side]))))
    return 'a request or a limit cannot be removed in place';
  // The kubelet would restart the container by itself, with no handover and outside the budget.
  const sized = engineAmong(inputs.template.spec.containers)?.resizePolicy?.find(
    ({ resourceName: name, restartPolicy }) =>
      restartPolicy === 'RestartContainer' &&
      SIDES.some((side) => !isSameAmount(before[side][name], after[side][name])),
  );
  return sized && `the engine sizes itself to its ${sized.resourceName} when it starts`;
}

function judge(spec: MemberSetSpec, pod: Pod): string | undefined {
  const { labels, annotations } = pod.metadata;
  const inputs = revisionInputsOf(spec);
  const asked = notedOn(pod, ANNOTATION.resources);
  if (revisionOf(withResources(inputs, asked)) !== labels?.[LABEL.revision]) return 'more than its resources changed';
  const objection = objectionTo(inputs, asked) ?? objectionTo(inputs, notedOn(pod, ANNOTATION.resizing) ?? asked);
  if (objection !== undefined) return objection;
  const reported = reportedBy(pod);
  if (!reported) return 'its kubelet does not report its resources';
  // The kernel would kill an engine that holds more, and its caches grow to hold what they may.
  if (lowersLimit('memory', reported, resourcesOf(inputs))) return 'a memory limit cannot be lowered safely in place';
  return annotations?.[ANNOTATION.resizeFailed] === revisionOf(spec) ? 'it could not be resized in place' : undefined;
}

const verdicts = new WeakMap<Pod, { spec: MemberSetSpec; verdict: string | undefined }>();

/** For a pod that does not run the spec's revision. Undefined means that it can be resized to it. */
export function whyRestart(spec: MemberSetSpec, pod: Pod): string | undefined {
  const known = verdicts.get(pod);
  const verdict = known?.spec === spec ? known.verdict : judge(spec, pod);
  verdicts.set(pod, { spec, verdict });
  return verdict;
}
