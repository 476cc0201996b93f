import { afterEach, expect, it, vi } from 'vitest';
import { whyLabCannotRun } from './preflight.ts';

afterEach(() => vi.unstubAllGlobals());

function machine(overrides: object): string | undefined {
  vi.stubGlobal('process', { ...process, platform: 'linux', arch: 'x64', getuid: () => 0, ...overrides });
  return whyLabCannotRun();
}

it('sends another operating system or processor to a virtual machine', () => {
  expect(machine({ platform: 'darwin' })).toMatch(/darwin.*virtual machine/);
  expect(machine({ arch: 'arm64' })).toMatch(/arm64.*virtual machine/);
});

it('tells an ordinary user how to become root', () => {
  expect(machine({ getuid: () => 1000 })).toMatch(/needs root.*sudo/);
});

it('names the programs that are missing', () => {
  expect(machine({ env: { PATH: '/nowhere' } })).toMatch(/needs apt-get, .* on PATH/);
});
