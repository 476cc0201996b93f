import type { Driver, DriverContext } from '../agent/driver.ts';
import { PostgresDriver } from './postgres/driver.ts';

export function createDriver(name: string, context: DriverContext): Driver {
  if (name === 'postgres') return new PostgresDriver(context);
  throw new Error(`this agent has no driver named ${name}`);
}
