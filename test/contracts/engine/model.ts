import { expect } from 'vitest';
import { Disk } from '../../sim/world/disk.ts';
import { ModelDriver } from '../../sim/world/driver.ts';
import type { Neighbourhood } from '../../sim/world/engine.ts';
import { Engine } from '../../sim/world/engine.ts';
import { Process } from '../../sim/world/process.ts';
import { Stage } from '../../sim/world/stage.ts';
import type { Member, WithEngines } from './subject.ts';
import { MEMBERS } from './subject.ts';

const ROW = 'row ';

/** Without the mishaps that the model adds by chance, such as a rewind that fails for no reason. */
class CalmStage extends Stage {
  override chance(): boolean {
    return false;
  }
}

function memberOf(engine: Engine): Member {
  const { name, disk, stage } = engine;
  const servesReads = () =>
    ['leader', 'standby'].includes(engine.mode) && !disk.isInconsistent && stage.clock.now() >= engine.replayedAt;
  const rows = () => disk.log.filter((entry) => entry.startsWith(ROW)).map((entry) => entry.slice(ROW.length));
  return {
    name,
    host: name,
    address: name,
    driver: new ModelDriver(engine, new Process(stage.clock, disk.node)),
    write: (row) => new Promise((answer) => engine.write(ROW + row, answer)),
    rows: async () => (servesReads() ? rows().toSorted() : undefined),
    kill: () => engine.crash('it was killed'),
    freeze: () => void engine.freeze(),
  };
}

export const withModelEngines: WithEngines = async (body) => {
  const stage = new CalmStage(1);
  let entries = 0;
  const neighbourhood: Neighbourhood = {
    find: ({ address }) => engines.find(({ name }) => name === address),
    newEntry: (kind) => `${kind} ${++entries}`,
    onLead: () => {},
    onAcknowledge: () => {},
    onDestroy: () => {},
  };
  const engines = MEMBERS.map((name) => new Engine(name, new Disk(`node-${name}`), stage, neighbourhood));
  await stage.clock.settle(body({ clock: stage.clock, members: engines.map(memberOf) }));
  expect(stage.violation).toBeUndefined();
};
