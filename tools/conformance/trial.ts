import { engines } from '../../src/api/engine.ts';
import { componentOnTrial, Trial, trialName } from '../../src/check/trial.ts';
import { api } from '../testbed/api.ts';
import { Database, type DatabaseOptions } from '../testbed/database.ts';

export async function trialInLab(name: string, options: Omit<DatabaseOptions, 'component'>): Promise<Trial<Database>> {
  const engine = await api().get(engines, { name });
  if (!engine) throw new Error(`The lab has no Engine named ${name}. Give the path of its YAML file instead.`);
  return new Trial(new Database(trialName(), name, { ...options, component: componentOnTrial(engine)[0] }), engine);
}
