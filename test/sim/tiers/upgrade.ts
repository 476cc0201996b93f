import { traitsOf } from '../../../src/api/drivers.ts';
import { comesToRest } from './rest.ts';
import type { TierWorld } from './world.ts';
import { CORE, EDGE } from './names.ts';

function killOperatorInMidDrain(world: TierWorld): void {
  const { stage } = world;
  const cancel = stage.api.onWrite(({ after }) => {
    if (after?.metadata.name !== EDGE || !after.status?.departures?.[0].drainingSince) return;
    cancel();
    stage.clock.after(stage.between(0, 7000), () => {
      stage.note('fault', 'both operators are killed');
      stage.mark('Tiers, drain outlasts an operator');
      for (const { process } of world.operators) process.kill();
    });
  });
}

/** From rest, with a full surge and no fault of a member, a change of version has one right course. */
export async function checkCleanUpgrade(world: TierWorld): Promise<void> {
  const { stage, broker, conduct } = world;
  const [cores, edge] = [world.setNamed(CORE)?.spec.replicas ?? 0, world.setNamed(EDGE).spec];
  if (cores === 1 || edge.replicas === 0) return;
  stage.note('check', 'the version changes, with a full surge');
  const clients = broker.clients.filter(({ server }) => server && !server.isCore);
  for (const client of clients) Object.assign(client, { moves: 0, losses: 0 });
  conduct.steps.length = 0;
  const undone = stage.marks['Tiers, drain is undone'];
  if (stage.chance(0.5)) killOperatorInMidDrain(world);
  world.change(EDGE, { update: { maxSurge: '100%', maxUnavailable: 0 } });
  world.changeAll({ version: '9' });
  if (!(await comesToRest(world))) return;

  const course = conduct.steps.flatMap((step) =>
    step.includes(EDGE) ? [`${step[0]}edge`] : step[0] === '-' ? ['core'] : [],
  );
  const times = (count, step) => Array(Math.max(0, count)).fill(step);
  const owed = [
    times(cores - 1, 'core'),
    times(edge.replicas, '+edge'),
    times(edge.replicas, '-edge'),
    times(Math.min(1, cores), 'core'),
  ];
  if (course.join() !== owed.flat().join())
    stage.violate(
      'All cores but one go first, then the stateless members, then the last core',
      conduct.steps.join(' '),
    );
  if (stage.marks['Tiers, drain is undone'] !== undone) stage.violate('A drain outlasts an operator', 'one was undone');
  if (!traitsOf(edge).actions.includes('drain')) return;
  const odd = clients.find(({ moves, losses }) => moves !== 1 || losses > 0);
  if (odd)
    stage.violate(
      'With a full surge a client moves once',
      `one moved ${odd.moves} times, and lost ${odd.losses} sessions`,
    );
}
