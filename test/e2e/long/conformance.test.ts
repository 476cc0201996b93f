import { spawnSync } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { realEmqx } from '../../../tools/lab/images/emqx.ts';
import { kubectl } from '../../../tools/testbed/api.ts';
import { testConformance } from '../conformance.ts';

describe('zookeeper', () => testConformance('zookeeper'));
describe(realEmqx() ? 'emqx' : 'the stand-in for emqx', () => testConformance('emqx'));
describe('etcd', () => testConformance('etcd'));
describe('nats', () => testConformance('nats'));
describe.each(['15', '18'])('postgres %s', (version) => testConformance('postgres', version));

test("the command takes an author's Engine, image and client, and fails an engine that loses writes", () => {
  onTestFinished(() => kubectl(['delete', 'ben', 'forgetful', '--ignore-not-found']));
  const words = ['run', 'conformance', '--', 'engine.yaml', '--image', 'image.yaml', '--client', 'client.mjs'];
  const { status, stderr } = spawnSync('npm', words, {
    cwd: 'test/e2e/long/forgetful',
    encoding: 'utf8',
    timeout: 200_000,
  });
  expect(stderr).toMatch(/passed: 3 members are ready[^]*FAILED: \d+ acknowledged writes were lost/);
  expect(status).toBe(1);
});
