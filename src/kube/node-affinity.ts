import type { INodeSelector, INodeSelectorRequirement } from 'kubernetes-models/v1';
import type { KubeNode } from './objects.ts';

function meets({ operator, values = [] }: INodeSelectorRequirement, value: string | undefined): boolean {
  switch (operator) {
    case 'In':
    case 'NotIn':
      return (value !== undefined && values.includes(value)) === (operator === 'In');
    case 'Exists':
    case 'DoesNotExist':
      return (value !== undefined) === (operator === 'Exists');
    case 'Gt':
      return Number(value) > Number(values[0]);
    default:
      return Number(value) < Number(values[0]);
  }
}

/** The only field that a selector can name is the node's name. */
export function selectsNode({ nodeSelectorTerms }: INodeSelector, { metadata }: KubeNode): boolean {
  return nodeSelectorTerms.some(
    ({ matchExpressions = [], matchFields = [] }) =>
      matchExpressions.every((one) => meets(one, metadata.labels?.[one.key])) &&
      matchFields.every((one) => meets(one, metadata.name)),
  );
}
