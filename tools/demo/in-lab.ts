import { postgres15Image } from '../lab/images/postgres.ts';
import * as lab from '../lab/lab.ts';
import type { Progress } from '../lab/progress.ts';
import { kubectl } from '../testbed/api.ts';
import { Database } from '../testbed/database.ts';
import type { Venue } from './venue.ts';

const keptWith = (url: string): string => `
The lab is still up. Open ${url}
and watch it while you try these. The page's own commands also go after \`npm run lab -- run\`:
  npm run lab -- run baton restart orders
  npm run lab -- run kubectl get bcl,pods
  npm run lab -- run kubectl exec -it orders-postgres-0 -- psql app
  npm run lab -- down`;

export function inLab(example: string, say: Progress): Venue {
  const obstacle = lab.whyLabCannotRun();
  if (obstacle !== undefined)
    throw new Error(`${obstacle} To use a cluster that you have: npm run demo -- --context NAME`);
  // A lab that was there before is its owner's to take down.
  const wasUp = lab.isUp();
  return {
    async prepare() {
      await lab.up({ recipes: [postgres15Image], progress: say });
      say('Applying examples/postgres.yaml');
      await kubectl(['apply', '-f', example]);
      return new Database('orders');
    },
    async leave(keeps) {
      if ((keeps || wasUp) && lab.isUp()) return console.log(keptWith(await lab.uiUp()));
      say('Taking the lab down');
      await lab.down();
    },
  };
}
