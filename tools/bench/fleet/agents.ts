/** The real agent for every pod, each with its own TLS server at its pod's address, and all in this process. */
import type { Socket } from 'node:net';
import { join } from 'node:path';
import type { Server } from 'node:tls';
import { createControlServer } from '../../../src/agent/control-server.ts';
import { depart } from '../../../src/agent/departure.ts';
import { Keyring } from '../../../src/agent/keyring.ts';
import { Member } from '../../../src/agent/member.ts';
import { Volume } from '../../../src/agent/volume.ts';
import { LABEL } from '../../../src/api/names.ts';
import { systemClock } from '../../../src/base/clock.ts';
import type { Logger } from '../../../src/base/logger.ts';
import type { Pod, Secret } from '../../../src/kube/objects.ts';
import { podFilesOf } from '../../../src/members/keyring/contents.ts';
import { CONTROL_PORT } from '../../../src/protocol/pod-layout.ts';
import { Disk, Engine } from './engine.ts';

export const silent: Logger = { debug() {}, info() {}, warn() {}, error() {} };

export class Agent {
  readonly engine: Engine;
  readonly member: Member;
  readonly #server: Server;
  readonly #sockets = new Set<Socket>();

  constructor(engine: Engine, member: Member, address: string, keyring: Keyring) {
    this.engine = engine;
    this.member = member;
    this.#server = createControlServer(member, keyring, silent).listen(CONTROL_PORT, address);
    this.#server.on('connection', (socket: Socket) => {
      this.#sockets.add(socket.on('close', () => this.#sockets.delete(socket)));
    });
  }

  /** As when its pod is deleted. */
  async depart(): Promise<void> {
    await depart(this.member, systemClock);
    await this.kill();
  }

  async kill(): Promise<void> {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
    await this.member.stop();
  }
}

export class Agents {
  readonly #directory: string;
  readonly #disks = new Map<string, Disk>();
  readonly #groups = new Map<string, Map<string, Engine>>();

  constructor(directory: string) {
    this.#directory = directory;
  }

  async start({ metadata }: Pod, address: string, secret: Secret): Promise<Agent> {
    const { name, uid: podUid = '', labels } = metadata;
    const set = labels?.[LABEL.memberSet] ?? '';
    const keyring = new Keyring(join(this.#directory, set));
    keyring.take(podFilesOf(secret));
    const group = this.#groups.get(set) ?? new Map<string, Engine>();
    const disk = this.#disks.get(name) ?? new Disk();
    const driver = new Engine(name, disk, group);
    this.#disks.set(name, disk);
    this.#groups.set(set, group.set(address, driver));
    const volume = await Volume.open(disk, driver, Math.random);
    return new Agent(
      driver,
      new Member({ name, podUid, driver, volume, clock: systemClock, log: silent }),
      address,
      keyring,
    );
  }
}
