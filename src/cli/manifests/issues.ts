/** Says what zod found in a user's terms, with what to write instead. */
import type { z } from 'zod';
import { listOf, nearest } from '../../base/wording.ts';
import { quoted } from './finding.ts';
import type { Tree } from './tree.ts';

type Issue = z.core.$ZodIssue;

const TYPES: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping of fields',
  record: 'a mapping',
};

export function suggestion(name: string, choices: string[]): string {
  const guess = nearest(name, choices);
  return guess === undefined ? `Write ${listOf(choices, 'or')}.` : `Did you mean ${guess}?`;
}

function shown({ value, written }: Tree): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'a mapping';
  return typeof value === 'string' ? quoted(value) : written?.slice(0, 80) || 'nothing';
}

function wrongType(expected: string, tree: Tree): string {
  const { value } = tree;
  if (expected === 'string' && (typeof value === 'number' || typeof value === 'boolean'))
    return `without quotes, ${shown(tree)} is read as a ${typeof value}. Write "${shown(tree)}".`;
  const isOnlyQuoted = typeof value === 'string' && (expected === 'boolean' ? /^(true|false)$/ : /^\d+$/).test(value);
  const fix = isOnlyQuoted && ['int', 'number', 'boolean'].includes(expected) ? ' Remove the quotes.' : '';
  return `expected ${TYPES[expected] ?? expected}, but found ${shown(tree)}.${fix}`;
}

function outOfRange(origin: string, bound: string, tree: Tree): string {
  if (origin === 'string') return tree.value === '' ? 'is empty. Give it a value.' : `write ${bound} characters.`;
  if (origin === 'array') return `has ${tree.children?.size} items. Give ${bound}.`;
  return `${shown(tree)} is out of range. Write ${bound}.`;
}

export function explain(issue: Issue, tree: Tree): string {
  switch (issue.code) {
    case 'invalid_type':
      return wrongType(issue.expected, tree);
    case 'invalid_value':
      return `${shown(tree)} is not allowed. ${suggestion(tree.written ?? '', issue.values.map(String))}`;
    case 'too_big':
      return outOfRange(issue.origin, `at most ${issue.maximum}`, tree);
    case 'too_small':
      return outOfRange(issue.origin, `at least ${issue.minimum}`, tree);
    case 'invalid_format':
      if (['version', 'defaultVersion'].includes(String(issue.path.at(-1))))
        return `${shown(tree)} is not a version. Write a value that matches the form "15" or "15.20".`;
      return `${shown(tree)} is not allowed. Write a value that matches ${issue.pattern?.slice(1, -1)}.`;
    // The only union that a CRD can hold is integer-or-string.
    case 'invalid_union':
      return typeof tree.value === 'number'
        ? `only a whole number can go without quotes. Write "${shown(tree)}".`
        : `expected a whole number or text, but found ${shown(tree)}.`;
    default:
      return issue.message;
  }
}
