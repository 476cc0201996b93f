export type LabelMatcher = (labels: Record<string, string> | undefined) => boolean;

const commaOutsideParentheses = /,(?![^(]*\))/;
const presence = /^(!?)\s*([\w./-]+)$/;
const equality = /^([\w./-]+)\s*(==?|!=)\s*([\w.-]*)$/;
const membership = /^([\w./-]+)\s+(in|notin)\s*\(([\w.,\s-]*)\)$/;

/** Compiles a selector in the API's string form, such as `app=db,tier in (a,b),!retired`. */
export function labelMatcher(selector: string | undefined): LabelMatcher {
  if (!selector) return () => true;
  const terms = selector.split(commaOutsideParentheses).map((term) => termMatcher(term.trim()));
  return (labels) => terms.every((matches) => matches(labels));
}

export interface LabelSelector {
  matchLabels?: Record<string, string>;
  matchExpressions?: { key: string; operator: string; values?: string[] }[];
}

/** For a selector as objects hold one. */
export function selects(
  { matchLabels = {}, matchExpressions = [] }: LabelSelector,
  labels: Record<string, string> = {},
): boolean {
  const holds = ({ key, operator, values = [] }: (typeof matchExpressions)[number]): boolean => {
    const isThere = Object.hasOwn(labels, key) && (operator.includes('Exist') || values.includes(labels[key] ?? ''));
    return isThere !== operator.includes('Not');
  };
  return Object.entries(matchLabels).every(([key, value]) => labels[key] === value) && matchExpressions.every(holds);
}

function termMatcher(term: string): LabelMatcher {
  const [, negation, label] = presence.exec(term) ?? [];
  if (label) return (labels) => Object.hasOwn(labels ?? {}, label) !== (negation === '!');

  const [, key, operator, operand = ''] = equality.exec(term) ?? membership.exec(term) ?? [];
  if (!key) throw new Error(`"${term}" is not a valid label selector`);
  const values = new Set<string | undefined>(operand.split(',').map((value) => value.trim()));
  const negated = operator === '!=' || operator === 'notin';
  return (labels) => values.has(labels?.[key]) !== negated;
}
