import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { inLab, up } from '../../../tools/lab/lab.ts';

beforeAll(() => up());

test.each(['docs/clusters.md', 'docs/member-sets.md', 'docs/engines/postgres.md'])(
  'the commands in %s work, in order',
  (page) => {
    const script = [...readFileSync(page, 'utf8').matchAll(/```sh\n([^]*?)```/g)]
      .map(([, commands]) => commands)
      .join('');
    const { file, args, env } = inLab(['sh', '-exc', script]);
    const { status, stderr } = spawnSync(file, args, { env, encoding: 'utf8', timeout: 200_000 });
    expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining('+ kubectl') });
  },
);
