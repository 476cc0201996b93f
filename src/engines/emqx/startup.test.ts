import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Startup } from './startup.ts';

const [earlier, later] = [{ node: { max_ports: 1 } }, { node: { max_ports: 2 } }];

/** It has served on the earlier settings, and has just failed on the later. */
function afterFailure() {
  const directory = mkdtempSync(join(tmpdir(), 'baton-emqx-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const startup = new Startup(directory);
  startup.propose(earlier);
  startup.begin();
  startup.confirmBoot();
  startup.propose(later);
  startup.begin();
  startup.noteExit('no good');
  return { startup, directory };
}

test('refused settings are not tried again after a crash, but are in a new pod', () => {
  const { startup, directory } = afterFailure();
  startup.begin();
  startup.confirmBoot();
  startup.noteExit('a crash');
  expect(startup.begin()).toEqual(earlier);
  startup.confirmBoot();
  expect([startup.objectionTo(later), startup.needsRestart]).toEqual(['no good', false]);
  expect(new Startup(directory).begin()).toEqual(later);
});

test('settings are not blamed if the earlier ones failed too', () => {
  const { startup } = afterFailure();
  for (const settings of [earlier, later]) {
    expect(startup.begin()).toEqual(settings);
    startup.noteExit('no core answers');
  }
  expect(startup.begin()).toEqual(earlier);
  startup.confirmBoot();
  expect([startup.objectionTo(later), startup.needsRestart]).toEqual([undefined, true]);
});
