import { stringify } from 'yaml';
import { print } from './streams.ts';

export function printDocument(value: unknown, format: 'json' | 'yaml'): void {
  // kubectl reads YAML 1.1, where a bare `on` or `no` is a boolean.
  const yaml = { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false } as const;
  print(format === 'json' ? JSON.stringify(value, undefined, 4) : stringify(value, yaml).replace(/\n$/, ''));
}
