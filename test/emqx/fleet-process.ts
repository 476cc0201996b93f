// Runs a fleet in a node's network. Each line of stdin is a step, and a line of stdout is its result.
import { createInterface } from 'node:readline';
import { Fleet } from './fleet.ts';

let fleet;
for await (const line of createInterface(process.stdin)) {
  const { start, broker } = JSON.parse(line);
  fleet ??= new Fleet(broker);
  console.log(JSON.stringify((await (start ? fleet.start(start) : fleet.census())) ?? {}));
}
process.exit();
