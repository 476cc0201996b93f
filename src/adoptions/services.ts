/** The old Services stay their owner's, with their addresses. Baton changes only whom they select. */
import type { Adoption, KeptService } from '../api/bootstrap.ts';
import { LABEL, readServiceName } from '../api/names.ts';
import { exactMergePatch, isSameJson } from '../base/json.ts';
import type { Effect } from '../control/effects.ts';
import { normal } from '../control/effects.ts';
import { services } from '../kube/kinds.ts';
import { selects } from '../kube/label-selector.ts';
import type { Pod, Service } from '../kube/objects.ts';
import { isPodReady, memberNamed } from '../members/facts.ts';
import { retainedMetadata, selectorOf } from '../members/labels.ts';
import { hasOneWriter, renderServices } from '../members/services.ts';
import type { Snapshot } from '../members/snapshot.ts';
import { named } from './premises.ts';

type Selector = Record<string, string>;

const podsOf = ({ spec: { selector } }: Service, pods: Pod[]): Pod[] =>
  selector ? pods.filter(({ metadata }) => selects({ matchLabels: selector }, metadata.labels)) : [];

const isHeadless = ({ spec }: Service): boolean => spec.clusterIP === 'None';

const isBatons = ({ metadata }: Service): boolean => metadata.labels?.[LABEL.memberSet] !== undefined;

export function portsOf(pods: Pod[]): Record<string, number> {
  const ports = pods.flatMap(({ spec }) => spec.containers.flatMap((container) => container.ports ?? []));
  return Object.fromEntries(
    ports.flatMap(({ name, containerPort }) => (name === undefined ? [] : [[name, containerPort]])),
  );
}

/** With no old pod to go by, a port's name stands for the Service's own port. */
function numberedPorts({ spec }: Service, names: Record<string, number> = {}): NonNullable<Service['spec']['ports']> {
  return (spec.ports ?? []).map((port) => ({
    ...port,
    targetPort:
      typeof port.targetPort === 'string' ? (names[port.targetPort] ?? port.port) : (port.targetPort ?? port.port),
  }));
}

/** Those that lead to the old engine, and any that has the label of consent. */
export function servicesToKeep({ policy }: Snapshot, all: Service[], pods: Pod[], consent: string): Service[] {
  const reachesEngine = (service: Service): boolean =>
    podsOf(service, pods).length > 0 &&
    (!service.spec.ports || numberedPorts(service, portsOf(pods)).some(({ targetPort }) => targetPort === policy.port));
  return all.filter(
    (service) => !isBatons(service) && (reachesEngine(service) || service.metadata.labels?.[LABEL.adopt] === consent),
  );
}

export function describeService(
  snapshot: Snapshot,
  service: Service,
  pods: Pod[],
  leader: string | undefined,
): KeptService {
  const { name } = service.metadata;
  const selected = podsOf(service, pods).map(({ metadata }) => metadata.name);
  if (!hasOneWriter(snapshot)) return { name, serves: 'all' };
  if (selected.every((pod) => pod === leader)) return { name, serves: 'leader' };
  return { name, serves: leader === undefined || selected.includes(leader) ? 'all' : 'followers' };
}

export function serviceObstacles(snapshot: Snapshot, kept: Service[]): string[] {
  return renderServices(snapshot).flatMap(({ metadata: { name }, spec }) => {
    const old = named(kept, name);
    const lost = old?.spec.ports?.find(
      ({ port, targetPort }) =>
        !spec.ports?.some((one) => one.port === port) &&
        (typeof targetPort === 'string' || targetPort === snapshot.policy.port),
    );
    if (!old || (old.spec.type === spec.type && !lost)) return [];
    const fix = lost
      ? `without its port ${lost.port}. Give this Cluster another name`
      : `of type ${spec.type}. Set service.type to ${old.spec.type}`;
    return `Service ${name} has the name of one of Baton's, and would become that, ${fix}.`;
  });
}

export function serviceNotes({ policy }: Snapshot, all: Service[], kept: Service[], consent: string): string[] {
  const mayLeadThere = ({ spec }: Service): boolean =>
    !spec.selector && spec.type !== 'ExternalName' && (spec.ports ?? []).some(({ port }) => port === policy.port);
  return [
    ...kept
      .filter(isHeadless)
      .map(
        ({ metadata }) =>
          `The old pods' own names under Service ${metadata.name} end with them. Point their clients at a Service first.`,
      ),
    ...all
      .filter((service) => mayLeadThere(service) && !kept.includes(service))
      .map(
        ({ metadata }) =>
          `Service ${metadata.name} has no selector, and is left alone. If it leads to the old leader, label it ${LABEL.adopt}=${consent}.`,
      ),
  ];
}

function lastingSelector(snapshot: Snapshot, { serves }: KeptService): Selector {
  const { set, policy } = snapshot;
  const leading = policy.traits.roles.find(({ leader }) => leader);
  if (serves === 'leader' && leading) return { ...selectorOf(set), [LABEL.role]: leading.name };
  const own =
    serves === 'followers'
      ? readServiceName(set.metadata.name)
      : hasOneWriter(snapshot)
        ? undefined
        : set.metadata.name;
  return named(renderServices(snapshot), own)?.spec.selector ?? selectorOf(set);
}

/** Undefined while the old pods serve it better. */
function selectorNow(
  snapshot: Snapshot,
  kept: KeptService,
  service: Service,
  areOldGone: boolean,
): Selector | undefined {
  const { set, regime, members } = snapshot;
  const lasting = lastingSelector(snapshot, kept);
  const hasEndpoint = members.some(
    ({ pod }) => isPodReady(pod) && selects({ matchLabels: lasting }, pod?.metadata.labels),
  );
  const leader = memberNamed(snapshot, regime.lastLeader(snapshot));
  // A role's label comes a second after the choice.
  if (kept.serves === 'leader')
    return hasEndpoint ? lasting : leader && { ...selectorOf(set), [LABEL.member]: leader.name };
  // Old members find each other through a headless Service, and only they take writes until the lead has passed.
  const needsOldPods = kept.serves === 'all' && (isHeadless(service) || hasOneWriter(snapshot));
  return areOldGone || (hasEndpoint && !needsOldPods) ? lasting : undefined;
}

/** One that has the name of a Service of Baton's becomes that Service. */
export function planServices(
  snapshot: Snapshot,
  adoption: Adoption,
  found: Service[],
  areOldGone: boolean,
): { effects: Effect[]; left: string[] } {
  const left = adoption.services.flatMap((kept) => {
    const service = named(found, kept.name);
    return service && !isBatons(service) && !isSameJson(service.spec.selector, lastingSelector(snapshot, kept))
      ? { kept, service }
      : [];
  });
  const effects = left.flatMap(({ kept, service }): Effect[] => {
    const selector = selectorNow(snapshot, kept, service, areOldGone);
    if (!selector || isSameJson(service.spec.selector, selector)) return [];
    const isNamesake = named(renderServices(snapshot), kept.name) !== undefined;
    const metadata = isNamesake ? { labels: retainedMetadata(snapshot.set, kept.name).labels } : undefined;
    const ports = service.spec.ports && numberedPorts(service, adoption.ports);
    const isFirst = service.spec.selector?.[LABEL.memberSet] === undefined;
    const news = `Service ${kept.name} now selects the members. Its selector was ${JSON.stringify(service.spec.selector)}.`;
    const patch = { metadata, spec: { selector: exactMergePatch(service.spec.selector, selector), ports } };
    return [
      { verb: 'patch', kind: services, object: service, patch, events: isFirst ? [normal('ServiceMoved', news)] : [] },
    ];
  });
  return { effects, left: left.map(({ kept }) => kept.name) };
}
