import { defineConfig } from 'vitest/config';

const inLab = { fileParallelism: false, testTimeout: 240_000, hookTimeout: 240_000 };

export default defineConfig({
  test: {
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
