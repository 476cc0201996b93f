import { traitsOf } from '../../api/drivers.ts';
import type { MemberSet } from '../../api/member-set.ts';
import type { VerbFields } from '../../api/operation.ts';
import type { FieldChange } from '../../api/work.ts';
import { listOf } from '../../base/wording.ts';
import { parameterFaults } from '../../clusters/parameters.ts';
import { partNamed } from '../choices.ts';
import { valueAt } from '../edit.ts';
import { Failure } from '../failure.ts';
import type { Target } from '../target.ts';
import { isCluster } from '../target.ts';
import { below, editing } from './editing.ts';

/** A MemberSet has no catalogue. A parameter stays where it is, and a new one needs no restart if the driver can reload. */
function pathInSet({ spec }: MemberSet, name: string): string[] {
  const isReloaded = traitsOf(spec).reloadsParameters && !Object.hasOwn(spec.startupParameters ?? {}, name);
  return [isReloaded ? 'parameters' : 'startupParameters', name];
}

function resetFaults(target: Target, pathOf: (name: string) => string[], names: string[], known: string[]): string[] {
  const unknown = names.filter((name) => !known.includes(name) && valueAt(target, pathOf(name)) === undefined);
  return unknown.map((name) => {
    const set = Object.keys(valueAt(target, pathOf(name).slice(0, -1)) ?? {});
    const choices = set.length > 0 ? `Write ${listOf(set, 'or')}.` : 'None is set.';
    return `reconfigure.reset: there is no parameter "${name}". ${choices}`;
  });
}

export const reconfigure = editing<VerbFields['reconfigure']>({
  propose({ component, parameters = {}, reset = [] }, target) {
    const { object, engine } = target;
    const part = partNamed(target, 'reconfigure.component', component);
    const pathOf = (name: string): string[] =>
      isCluster(object) ? below(part.component, 'parameters', name) : pathInSet(object, name);
    const anyText = Object.fromEntries(Object.keys(parameters).map((name) => [name, { type: 'string' } as const]));
    const catalogue = isCluster(object) ? (engine?.spec.components[part.component]?.parameters ?? {}) : anyText;
    const faults = [
      ...parameterFaults('reconfigure.parameters', parameters, catalogue, engine?.spec.components ?? {}),
      ...resetFaults(target, pathOf, reset, Object.keys(catalogue)),
      ...reset
        .filter((name) => Object.hasOwn(parameters, name))
        .map((name) => `reconfigure.reset: ${name} is given a value too. Remove one of the two.`),
    ];
    if (faults.length > 0) throw new Failure('InvalidParameter', faults.join(' '));
    const changes: FieldChange[] = [
      ...Object.entries(parameters).map(([name, value]) => ({
        path: pathOf(name),
        value: isCluster(object) ? value : String(value),
      })),
      ...reset.map((name) => ({ path: pathOf(name) })),
    ];
    if (changes.length === 0) throw new Failure('NothingAsked', 'reconfigure.parameters: name at least one.');
    return { sets: [part.setName], changes };
  },

  rejectionBy({ set, members }) {
    const objection = members
      .map(({ observation }) => (observation?.generation === set.metadata.generation ? observation : undefined))
      .find((observation) => observation?.rejectedParameters)?.rejectedParameters;
    return objection === undefined
      ? undefined
      : new Failure('ParametersRejected', `The engine refused the parameters: ${objection}.`);
  },
});
