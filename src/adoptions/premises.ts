/** What an adoption concerns is not Baton's, so no cache holds it. It is read afresh in each pass. */
import type { Adoption } from '../api/bootstrap.ts';
import type { MemberSet } from '../api/member-set.ts';
import type { Client } from '../kube/client.ts';
import type { Kind } from '../kube/kinds.ts';
import { claims, disruptionBudgets, pods, services, statefulSets } from '../kube/kinds.ts';
import type { Claim, DisruptionBudget, KubeObject, Pod, Service, StatefulSet } from '../kube/objects.ts';

export interface Premises {
  statefulSet: StatefulSet | undefined;
  pods: Pod[];
  claims: Claim[];
  services: Service[];
  budgets: DisruptionBudget[];
}

/** The whole namespace until there is a plan, and then only what that names. */
export async function readPremises(client: Client, set: MemberSet, plan: Adoption | undefined): Promise<Premises> {
  const { namespace } = set.metadata;
  const read = async <T extends KubeObject>(kind: Kind<T>, named: { name: string }[] | undefined): Promise<T[]> => {
    if (!named) return client.list(kind, { namespace });
    return (await Promise.all(named.map(({ name }) => client.get(kind, { namespace, name })))).flatMap(
      (found) => found ?? [],
    );
  };
  const name = plan ? plan.statefulSet?.name : set.spec.bootstrap?.adopt?.statefulSet;
  // It is read first: a pod that is then missing has nobody left to make it again.
  const [statefulSet] = await read(statefulSets, name === undefined ? [] : [{ name }]);
  const found = await Promise.all([
    read(
      pods,
      plan?.members.flatMap(({ pod }) => pod ?? []),
    ),
    read(
      claims,
      plan?.members.flatMap((member) => member.claims),
    ),
    read(services, plan?.services),
    read(disruptionBudgets, undefined),
  ]);
  return { statefulSet, pods: found[0], claims: found[1], services: found[2], budgets: found[3] };
}

export const named = <T extends KubeObject>(objects: T[], name: string | undefined): T | undefined =>
  objects.find(({ metadata }) => metadata.name === name);
