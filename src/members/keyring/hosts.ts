import type { MemberSet } from '../../api/member-set.ts';
import { memberHost, membersServiceName, readServiceName, serviceHost } from '../../api/names.ts';

/** By which members and the operator reach a member. */
export function memberHostsOf({ metadata: { name, namespace = '' } }: MemberSet): [string, ...string[]] {
  return [memberHost('*', name, namespace), serviceHost(membersServiceName(name), namespace), 'localhost'];
}

/** Every name that a pod's search path completes to one of its Services. */
export function servingHostsOf(set: MemberSet, clusterDomain: string): string[] {
  const { name, namespace = '' } = set.metadata;
  const further = [...(set.spec.services ?? []).map((one) => `${name}-${one.name}`), ...(set.spec.tls?.services ?? [])];
  const short = [name, readServiceName(name), `*.${membersServiceName(name)}`, ...further];
  const endings = ['', `.${namespace}`, `.${namespace}.svc`, `.${namespace}.svc.${clusterDomain}`];
  return [...new Set([...memberHostsOf(set), ...short.flatMap((one) => endings.map((ending) => one + ending))])];
}
