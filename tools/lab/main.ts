import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { messageOf } from '../../src/base/logger.ts';
import { type Invocation, parseArguments, usage } from './arguments.ts';
import * as lab from './lab.ts';

async function perform(invocation: Invocation): Promise<void> {
  switch (invocation.verb) {
    case 'help':
      return console.log(usage);
    case 'up':
      return lab.up({ bare: invocation.bare, progress: lab.printProgress() });
    case 'down':
      return lab.down();
    case 'run':
      return passThrough(lab.inLab(invocation.argv));
    case 'node':
      return passThrough(lab.onNode(invocation.node, invocation.argv));
    case 'cut':
      return lab.cut(invocation.node, invocation.from);
    case 'loss':
      return lab.setPacketLoss(invocation.node, invocation.percent);
    case 'heal':
      return lab.heal(invocation.node);
    case 'power-off':
      return lab.powerOff(invocation.node);
    case 'power-on':
      return lab.powerOn(invocation.node);
    case 'api stop':
      return lab.stopApi();
    case 'api start':
      return lab.startApi();
    case 'ui':
      return console.log(await lab.uiUp());
    case 's3 up':
      return lab.s3Up(lab.printProgress());
    case 's3 stop':
      return lab.s3Stop();
    case 'ceph up':
      return lab.cephUp(lab.printProgress());
    case 'ceph down':
      return lab.cephDown();
    case 'ceph stop':
      return lab.stopSite(invocation.site);
    case 'ceph':
      return passThrough(lab.onSite(invocation.site, invocation.argv));
    case 'add-node':
      return console.log(`n${await lab.addNode()}`);
    case 'remove-node':
      return lab.removeNode(invocation.node);
  }
}

async function passThrough({ file, args, env }: lab.Command): Promise<void> {
  // npm moves to the project's root, but relative paths should mean what they meant where it was typed.
  const cwd = process.env.npm_lifecycle_event === 'lab' ? process.env.INIT_CWD : undefined;
  const child = spawn(file, args, { cwd, env, stdio: 'inherit' });
  for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  await once(child, 'exit');
  process.exitCode = child.signalCode ? 128 + constants.signals[child.signalCode] : (child.exitCode ?? 1);
}

const words = process.argv.slice(2);
const invocation = parseArguments(words);
if (invocation) {
  await perform(invocation).catch((error: unknown) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  });
} else {
  console.error(`Cannot understand "${words.join(' ')}".\n\n${usage}`);
  process.exitCode = 2;
}
