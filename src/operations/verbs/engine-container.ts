import type { MemberSet } from '../../api/member-set.ts';
import type { FieldChange } from '../../api/work.ts';
import type { Container } from '../../kube/objects.ts';

/** A list can only be written whole. */
export function changeEngineContainer(set: MemberSet, change: (engine: Container) => Partial<Container>): FieldChange {
  const value = set.spec.template.spec.containers.map((one) =>
    one.name === 'engine' ? { ...one, ...change(one) } : one,
  );
  return { path: ['template', 'spec', 'containers'], value };
}
