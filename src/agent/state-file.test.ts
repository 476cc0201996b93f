import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as turn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { StateFile } from './state-file.ts';
import { lockVolume } from './volume-lock.ts';

function scratch() {
  const directory = mkdtempSync(join(tmpdir(), 'baton-state-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

const stateOf = (volumeId, format = 1) => ({ format, volumeId, data: 'intact', lineage: [] });

async function saved(...states) {
  const path = join(scratch(), 'state');
  const file = new StateFile(path);
  for (const state of states) await file.save(state);
  return path;
}

function damage(path, text) {
  const bytes = readFileSync(path);
  bytes[bytes.indexOf(text)] ^= 1;
  writeFileSync(path, bytes);
}

test('the last save is loaded, even if it is shorter, and the file never grows', async () => {
  const path = await saved(stateOf('ü'.repeat(5000)), stateOf('b'), stateOf('c'));
  expect(await new StateFile(path).load()).toEqual(stateOf('c'));
  expect(statSync(path).size).toBe(statSync(await saved(stateOf('a'))).size);
});

test('a torn save leaves the one before, and the next save does not overwrite that', async () => {
  const path = await saved(stateOf('first'), stateOf('second'));
  damage(path, 'second');
  const file = new StateFile(path);
  expect(await file.load()).toEqual(stateOf('first'));
  await file.save(stateOf('third'));
  damage(path, 'third');
  expect(await new StateFile(path).load()).toEqual(stateOf('first'));
});

test('a file with no whole slot, or of a newer format, is never taken for an empty volume', async () => {
  const path = await saved(stateOf('only'));
  damage(path, 'only');
  await expect(new StateFile(path).load()).rejects.toThrow('is damaged');
  await expect(new StateFile(await saved(stateOf('a', 2))).load()).rejects.toThrow('from a newer Baton');
});

test('a second agent waits until the first has let go of the volume', async () => {
  const directory = scratch();
  const log = { warn: vi.fn() };
  const first = await lockVolume(directory, log);
  const waiter = new Promise((resolve) => first.on('connection', resolve));
  const onLocked = vi.fn((server) => server.close());
  const second = lockVolume(directory, log).then(onLocked);
  const socket = await waiter;
  await turn();
  expect(onLocked).not.toHaveBeenCalled();

  first.close();
  socket.destroy();
  await second;
  expect(log.warn).toHaveBeenCalledOnce();
});
