import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { createGroup } from './cgroups.ts';

/** A folder that stands in for a cgroup file system, with the files that the kernel would provide. */
function fakeHierarchy(files: Record<string, string>): string {
  const root = mkdtempSync(join(tmpdir(), 'cgroups-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, 'lab'));
  for (const [path, text] of Object.entries(files)) writeFileSync(join(root, path), text);
  return root;
}

it('passes v2 controllers down to a new group, but no further, so that a process can still join it', () => {
  const root = fakeHierarchy({ 'cgroup.controllers': 'cpu io memory\n', 'lab/cgroup.controllers': 'cpu memory\n' });
  createGroup({ version: 2, hierarchies: [{ controllers: [], path: join(root, 'lab') }] }, 'n1');
  expect(readFileSync(join(root, 'cgroup.subtree_control'), 'utf8')).toBe('+cpu +io +memory');
  expect(readFileSync(join(root, 'lab/cgroup.subtree_control'), 'utf8')).toBe('+cpu +memory');
  expect(existsSync(join(root, 'lab/n1'))).toBe(true);
  expect(existsSync(join(root, 'lab/n1/cgroup.subtree_control'))).toBe(false);
});

it("gives a new v1 cpuset its parent's CPUs and memory", () => {
  const root = fakeHierarchy({ 'cpuset.cpus': '0-3\n', 'cpuset.mems': '0\n' });
  createGroup({ version: 1, hierarchies: [{ controllers: ['cpuset'], path: join(root, 'lab') }] }, 'n1');
  expect(readFileSync(join(root, 'lab/n1/cpuset.cpus'), 'utf8')).toBe('0-3\n');
  expect(readFileSync(join(root, 'lab/n1/cpuset.mems'), 'utf8')).toBe('0\n');
});
