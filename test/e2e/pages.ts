import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { inLab } from '../../tools/lab/lab.ts';

export function expectCommandsToWork(page, timeout) {
  const script = [...readFileSync(page, 'utf8').matchAll(/```sh\n([^]*?)```/g)]
    .map(([, commands]) => commands)
    .join('');
  const { file, args, env } = inLab(['sh', '-exc', script]);
  const { status, stderr } = spawnSync(file, args, { env, encoding: 'utf8', timeout });
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining('+ kubectl') });
}
