import { afterAll, beforeAll, test } from 'vitest';
import { steps } from '../../src/check/steps.ts';
import { trialInLab } from '../../tools/conformance/trial.ts';

/** A test for each step of the suite. Each starts where the last ended, so none runs after a failure. */
export function testConformance(engine: string, version?: string) {
  let trial;
  let passed = 0;
  beforeAll(async () => {
    trial = await trialInLab(engine, { version });
  });
  afterAll(() => trial?.database.removeWithData());

  for (const [index, step] of steps.entries()) {
    test(`conforms: ${step.name}`, async ({ skip }) => {
      skip(passed < index, 'an earlier step failed');
      const why = trial.whySkipped(step);
      if (why === undefined) console.log(await trial.take(step));
      passed++;
      skip(why !== undefined, why);
    });
  }
}
