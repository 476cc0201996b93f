/** Which Services a set has, and whom each selects. It all follows from the roles. */
import { driverOf } from '../api/drivers.ts';
import type { ExtraService } from '../api/member-set.ts';
import { LABEL, membersServiceName, readServiceName, serviceLabel } from '../api/names.ts';
import type { Role } from '../api/roles.ts';
import { clientPortsOf } from '../api/tls.ts';
import { givenMetadata } from '../control/metadata.ts';
import type { Service } from '../kube/objects.ts';
import { hasLeaderRole, namesOf } from './facts.ts';
import { ownedMetadata, selectorOf } from './labels.ts';
import type { Snapshot } from './snapshot.ts';

/** `key` tells it from the set's other Services. */
type RoleService = Omit<ExtraService, 'name'> & { name: string; key: string };

export function hasOneWriter(snapshot: Snapshot): boolean {
  const { roles } = snapshot.policy.traits;
  return hasLeaderRole(snapshot) && roles.every(({ leader, access }) => leader === (access === 'ReadWrite'));
}

function mainService({ set }: Snapshot): RoleService {
  return { ...set.spec.service, name: set.metadata.name, key: 'main' };
}

function roleServices(snapshot: Snapshot): RoleService[] {
  const { set, policy } = snapshot;
  const { name } = set.metadata;
  const rolesThat = (fit: (role: Role) => boolean): string[] => namesOf(policy.traits.roles.filter(fit));
  const writers = rolesThat(({ access }) => access === 'ReadWrite');
  const readers = rolesThat(({ leader, access }) => !leader && access !== 'None');
  const main = writers.length > 0 ? writers : rolesThat(({ access }) => access !== 'None');
  const isClosed = main.length === 0 && policy.traits.roles.length > 0;
  return [
    ...(hasOneWriter(snapshot) || isClosed ? [] : [{ ...mainService(snapshot), roles: main }]),
    ...(readers.length > 0 ? [{ name: readServiceName(name), key: 'read', roles: readers }] : []),
    ...(set.spec.services ?? []).map((extra) => ({
      ...extra,
      name: `${name}-${extra.name}`,
      key: extra.name,
    })),
  ];
}

/** A selector cannot say "or". So a Service for several roles selects a label of its own, which those roles get. */
function selectorFor({ key, roles = [] }: RoleService): Record<string, string> {
  const [only, ...more] = roles;
  if (only === undefined) return {};
  return more.length === 0 ? { [LABEL.role]: only } : { [serviceLabel(key)]: 'true' };
}

export function roleLabels(snapshot: Snapshot, role: string | undefined): Record<string, string> {
  if (role === undefined) return {};
  const selecting = roleServices(snapshot).filter(({ roles }) => roles?.includes(role));
  return Object.assign({ [LABEL.role]: role }, ...selecting.map(selectorFor)) as Record<string, string>;
}

function ownPorts({ set, policy }: Snapshot): { name: string; port: number }[] {
  if (policy.port === undefined) return [];
  const driver = driverOf(set.spec);
  const name = driver === 'command' ? 'engine' : driver;
  const { plain, secure } = clientPortsOf(policy.traits.tls, policy.port, set.spec.tls?.mode);
  const ports = [...new Set([plain, secure])].filter((port) => port !== undefined);
  return ports.map((port) => ({ name: port === policy.port ? name : `${name}-tls`, port }));
}

export function renderServices(snapshot: Snapshot): Service[] {
  const { set, regime } = snapshot;
  const { name } = set.metadata;
  const own = ownPorts(snapshot);
  const render = (wanted: RoleService, selector: Record<string, string>, spec?: Service['spec']): Service => {
    const ports = (wanted.ports ?? (spec?.clusterIP ? own : (set.status?.listeners ?? own))).map((port) => ({
      name: `port-${port.port}`,
      targetPort: port.port,
      ...port,
    }));
    return {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { ...ownedMetadata(set, wanted.name), annotations: givenMetadata(wanted).annotations },
      spec: {
        // Always stated, so that one that is edited, or taken out of the spec, goes back.
        type: wanted.type ?? 'ClusterIP',
        ports: ports.length > 0 ? ports : undefined,
        selector: Object.assign(selectorOf(set), selector),
        ...spec,
      },
    };
  };
  // Once it exists, only the leadership lane moves it. Readiness must not: a leader serves on while its pod is deleted.
  const routed = snapshot.serviceNamed(name)?.spec.selector?.[LABEL.member] ?? regime.lastLeader(snapshot) ?? 'none';
  const always = { publishNotReadyAddresses: true };
  const forClients = [
    ...(hasOneWriter(snapshot) ? [render(mainService(snapshot), { [LABEL.member]: routed }, always)] : []),
    ...roleServices(snapshot).map((service) => render(service, selectorFor(service))),
  ];
  return [
    ...forClients.filter(({ spec }) => spec.ports),
    render({ name: membersServiceName(name), key: 'members' }, {}, { ...always, clusterIP: 'None' }),
  ];
}
