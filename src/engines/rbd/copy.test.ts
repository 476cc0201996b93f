import { expect, test } from 'vitest';
import { roleBySnapshots, roleByTag } from './copy.ts';

const mirror = (id, namespace) => ({ id, namespace: { type: 'mirror', ...namespace } });
const byUser = { id: 99, namespace: { type: 'user' } };

test.each([
  [[], { kind: 'following', isWhole: false }],
  [[mirror(4, { state: 'non-primary', complete: true, primary_snap_id: 7 })], { kind: 'following', isWhole: true }],
  [[mirror(4, { state: 'demoted', complete: false, primary_snap_id: 8 })], { kind: 'following', isWhole: false }],
  [[mirror(4, { state: 'demoted', complete: true, primary_snap_id: 8 }), byUser], { kind: 'released', mark: '8' }],
  [[mirror(7, { state: 'primary' }), mirror(8, { state: 'demoted', complete: true })], { kind: 'demoted', mark: '8' }],
])('the last mirror snapshot tells the role (%#)', (snapshots, role) => {
  expect(roleBySnapshots(snapshots)).toEqual(role);
});

function tag(owner, predecessor, position) {
  const text = (value) => [Buffer.from([value.length, 0, 0, 0]), Buffer.from(value)];
  return Buffer.concat([Buffer.alloc(26, 3), ...text(owner), ...text(predecessor), Buffer.alloc(17, position)]);
}

test("a demotion has one mark in both sites' journals, and another demotion another", () => {
  const demoted = roleByTag(tag('<orphan>', '', 1));
  expect(demoted.kind).toBe('demoted');
  expect(roleByTag(tag('<orphan>', 'a-uuid', 1))).toEqual({ ...demoted, kind: 'released' });
  expect(roleByTag(tag('<orphan>', '', 2))).not.toEqual(demoted);
  expect(roleByTag(tag('a-uuid', '<orphan>', 1)).kind).toBe('following');
});
