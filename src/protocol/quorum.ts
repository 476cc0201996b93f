import type { Rule } from '../api/record.ts';

/** With one copy, a leader stops acknowledging this long after it last heard enough followers. */
export const WRITE_LEASE_MS = 3000;

export const majorityOf = (count: number): number => Math.floor(count / 2) + 1;

/** Whether a write is acknowledged before any of the rule's followers holds it. */
export const isAsynchronous = (rule: Rule): boolean => rule.copies === 1 && rule.members.length > 1;

/** How many members, the leader included, must be in touch for a write to be acknowledged. */
export const quorumOf = (rule: Rule): number => (rule.copies === 1 ? majorityOf(rule.members.length) : rule.copies);

const countAmong = (rule: Rule, names: readonly string[]): number =>
  rule.members.filter((member) => names.includes(member)).length;

export const formsQuorum = (rule: Rule, names: readonly string[]): boolean => countAmong(rule, names) >= quorumOf(rule);

/** Whether every quorum includes one of these members. Sealing them fences the leader and finds every copied write. */
export function meetsEveryQuorum(rule: Rule, names: readonly string[]): boolean {
  return countAmong(rule, names) + quorumOf(rule) > rule.members.length;
}
