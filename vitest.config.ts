import { defineConfig } from 'vitest/config';

const inLab = { fileParallelism: false, testTimeout: 240_000, hookTimeout: 240_000 };

export default defineConfig({
  test: {
    // By default a core is left idle, which is half of a small machine.
    maxWorkers: '100%',
    projects: [
      {
        test: {
          name: 'unit',
          include: ['{src,tools}/**/*.test.ts', 'test/{,sim/,emqx/,cli/**/}*.test.ts'],
          testTimeout: 60_000,
        },
      },
      { test: { name: 'lab', include: ['test/e2e/*.test.ts'], ...inLab } },
      {
        test: { name: 'long', include: ['test/e2e/long/*.test.ts'], setupFiles: ['test/e2e/long/set-up.ts'], ...inLab },
      },
    ],
  },
});
