import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Valkey } from 'iovalkey';
import { Member } from '../../src/agent/member.ts';
import { Volume } from '../../src/agent/volume.ts';
import { systemClock as clock } from '../../src/base/clock.ts';
import { ValkeyDriver } from '../../src/engines/valkey/driver.ts';
import { continuedIn, ORIGIN } from '../../src/protocol/lineage.ts';
import { exec } from '../../tools/lab/system/exec.ts';
import { keyringFor, writeKeyring } from '../../tools/testbed/keyrings.ts';
import { waitFor } from '../../src/check/waiting.ts';

const PASSWORD = 'a "secret" word';
const PORT = 16_379;
const log = { debug() {}, info() {}, warn() {}, error() {} };

/** A real agent and a real Valkey, on a loopback address of their own. */
class Pod {
  member: Member;
  #state;

  constructor(
    readonly name: string,
    public address: string,
    readonly root: string,
    readonly programs: string,
  ) {}

  get dataDirectory() {
    return join(this.root, this.name, 'data');
  }

  get seen() {
    return this.member.feed.current;
  }

  async start() {
    const runDirectory = join(this.root, this.name, 'run');
    mkdirSync(runDirectory, { recursive: true });
    // In a pod the engine dies with its container. Here it would outlive an interrupted run, and keep its port.
    const server = join(runDirectory, 'valkey-server');
    const script = `#!/bin/sh\nexec setpriv --pdeathsig KILL -- '${join(this.programs, 'valkey-server')}' "$@"\n`;
    writeFileSync(server, script, { mode: 0o755 });
    const driver = new ValkeyDriver({
      member: this.name,
      domain: 'test',
      command: [server, '--bind', this.address, '--logfile', join(runDirectory, 'log')],
      port: PORT,
      tlsMode: 'Preferred',
      dataDirectory: this.dataDirectory,
      runDirectory,
      keyringDirectory: this.root,
      credentialsDirectory: this.root,
      startupParameters: {},
      log,
    });
    const store = { load: async () => this.#state, save: async (state) => void (this.#state = state) };
    const volume = await Volume.open(store, driver, Math.random);
    this.member = new Member({ name: this.name, podUid: this.name, driver, volume, clock, log });
  }

  /** As the administrator, the way `kubectl exec` does. */
  async cli(...words: string[]) {
    const path = `PATH=${join(this.root, this.name, 'run/bin')}:${this.programs}`;
    return (await exec(['env', path, 'valkey-cli', ...words])).trim();
  }

  async info(field: string) {
    return new RegExp(`^${field}:(.*)`, 'm').exec(await this.cli('info'))?.[1];
  }

  async signalEngine(signal: NodeJS.Signals) {
    process.kill(Number(await this.info('process_id')), signal);
  }

  until(what: string, holds: (seen) => unknown) {
    return waitFor(`${this.name} ${what}`, () => holds(this.seen), { explain: () => JSON.stringify(this.seen) });
  }
}

/** Three members, and the records that an operator would send them. */
export class Group {
  readonly root = mkdtempSync(join(tmpdir(), 'baton-valkey-'));
  readonly pods: Pod[];
  settings = { parameters: {}, password: PASSWORD };
  #record;
  readonly #clients: Valkey[] = [];

  constructor(programs: string) {
    this.pods = ['a', 'b', 'c'].map((name, index) => new Pod(name, `127.0.63.${index + 1}`, this.root, programs));
  }

  async start() {
    writeKeyring(this.root, await keyringFor(this.pods.map(({ name }) => `${name}.test`)));
    writeFileSync(join(this.root, 'password'), PASSWORD);
    for (const pod of this.pods) await pod.start();
    const volumes = Object.fromEntries(this.pods.map(({ name, seen }) => [name, seen.volumeId]));
    const rule = { members: Object.keys(volumes), copies: 1, earlier: [] };
    this.#record = { format: 1, datasetId: 'test', epoch: 0, serial: 0, ...rule, volumes, lineage: ORIGIN };
    this.bump('Bootstrap');
    await this.seal(this.pods[0]);
    await this.elect(this.pods[0]);
  }

  async stop() {
    for (const client of this.#clients) client.disconnect();
    await Promise.all(this.pods.map(({ member }) => member.stop()));
    rmSync(this.root, { recursive: true });
  }

  bump(kind = 'Handover', cause?: string) {
    const { epoch, leader = 'a' } = this.#record;
    this.#record = { ...this.#record, epoch: epoch + 1, leader: undefined, change: { kind, cause, from: leader } };
  }

  /** Records only these members' volumes, and counts only those. */
  admit(pods: Pod[], counted = pods) {
    const volumes = Object.fromEntries(pods.map(({ name, seen }) => [name, seen.volumeId]));
    this.#record = { ...this.#record, volumes, members: counted.map(({ name }) => name) };
  }

  order(pods = this.pods) {
    const record = (this.#record = { ...this.#record, serial: this.#record.serial + 1 });
    const leader = this.pods.find(({ name }) => name === record.leader);
    const upstream = leader && { host: `${leader.name}.test`, address: leader.address };
    const { serial } = record;
    const order = { id: String(serial), record, upstream, generation: serial, detectionSeconds: 2, ...this.settings };
    for (const { member } of pods) member.receive({ type: 'obey', order });
    return Promise.all(pods.map((pod) => pod.until('to obey', ({ generation }) => generation === serial)));
  }

  async seal(pod: Pod) {
    await this.order([pod]);
    return pod.seen.seal;
  }

  async elect(leader: Pod, pods = this.pods) {
    const lineage = continuedIn(this.#record.epoch, leader.seen.seal);
    this.#record = { ...this.#record, leader: leader.name, lineage };
    await this.order(pods);
    await this.untilReplicating(leader, pods);
  }

  async untilReplicating(leader: Pod, pods = this.pods) {
    await leader.until('to see its followers', ({ followers }) => followers.length === pods.length - 1);
    for (const pod of pods)
      await pod.until('to be ready', ({ ready, streaming }) => ready && (streaming || pod === leader));
  }

  async connect({ address }: Pod, password = PASSWORD) {
    const client = new Valkey({ host: address, port: PORT, password, retryStrategy: () => null });
    this.#clients.push(client);
    client.on('error', () => {});
    await once(client, 'ready');
    return client;
  }
}
