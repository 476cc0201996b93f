// Drivers with their stand-ins, each on a loopback address of its own. The test plays the agent and the operator.
import { setMaxListeners } from 'node:events';
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { EmqxCoreDriver } from '../../src/engines/emqx/core-driver.ts';
import { apiKeyOf } from '../../src/engines/emqx/environment.ts';
import { EmqxReplicantDriver } from '../../src/engines/emqx/replicant-driver.ts';
import { bundleEmqxStandIn } from '../../tools/lab/images/emqx.ts';
import { keyringFor, writeKeyring } from '../../tools/testbed/keyrings.ts';
import { waitFor } from '../../src/check/waiting.ts';
import { Fleet } from './fleet.ts';

export const LICENCE = { 'license.key': 'stand-in licence' };
export const PASSWORD = 'pass"word';
export const signal = new AbortController().signal;
setMaxListeners(0, signal);
const DOMAIN = 'b-core-members.test.svc';

let folder;
let clusters = 0;

export function preparesStandIn() {
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'baton-emqx-test-'));
    writeKeyring(folder, await keyringFor(['localhost']));
    await bundleEmqxStandIn(join(folder, 'emqx.cjs'));
  });
  afterAll(() => rmSync(folder, { recursive: true }));
}

/** Waits until the attempt gives something truthy, whatever it throws meanwhile. */
export function until(what, attempt) {
  let last;
  const check = () =>
    Promise.resolve()
      .then(attempt)
      .catch((error) => void (last = error));
  return waitFor(what, check, { timeoutMs: 40_000, explain: () => String(last) });
}

class Node {
  exits = [];

  constructor(cluster, name, address, version) {
    const isCore = name.includes('core');
    const home = join(cluster.home, name);
    const variables = [`STAND_IN_VERSION=${version}`, `STAND_IN_ADDRESS=${address}`, `STAND_IN_HOSTS=${cluster.hosts}`];
    mkdirSync(home);
    this.cluster = cluster;
    this.colleague = { name, address, host: isCore ? `${name}.${DOMAIN}` : undefined };
    this.node = `emqx@${isCore ? `${name}.${DOMAIN}.test` : address}`;
    this.context = {
      member: name,
      domain: DOMAIN,
      parentDomain: DOMAIN,
      address,
      // The shell leaves its pid, which becomes the stand-in's, for a test that sends it a signal.
      command: ['sh', '-c', 'echo $$ > "$0/pid"; exec env "$@"', home, ...variables, process.execPath, cluster.program],
      port: 1883,
      tlsMode: 'Preferred',
      dataDirectory: join(home, 'data'),
      runDirectory: home,
      keyringDirectory: folder,
      startupParameters: {},
      log: { warn() {} },
    };
    this.newPod();
  }

  /** A new driver on the same volume. */
  newPod(assignment = {}) {
    const Driver = this.colleague.host ? EmqxCoreDriver : EmqxReplicantDriver;
    this.driver = new Driver(this.context, { loopback: this.colleague.address, clusterDomain: 'test' });
    this.driver.onExit(({ message }) => this.exits.push(message));
    this.driver.assign({ ...this.cluster.assignment, ...assignment });
  }

  /** Gives its first verdict on the configuration. */
  async serve() {
    await this.driver.start(signal, () => {});
    await until(`${this.node} to answer`, () => this.driver.probe(signal));
    const verdict = await until(`${this.node} to be configured`, () => this.driver.configure(signal));
    await until(`${this.node} to catch up`, () => this.driver.confirmCaughtUp(signal).then(() => true));
    return verdict;
  }

  async restart(assignment) {
    await this.driver.stop();
    this.newPod(assignment);
    return this.serve();
  }

  drainTo(...recipients) {
    const colleagues = recipients.map(({ colleague }) => colleague);
    return this.driver.drain(colleagues, signal);
  }

  /** As an administrator would. */
  async api(method, path, body) {
    const authorization = `Basic ${btoa(apiKeyOf(this.context))}`;
    const url = `http://${this.colleague.address}:18083/api/v5${path}`;
    const answer = await fetch(url, { method, headers: { authorization }, body: JSON.stringify(body) });
    return path.startsWith('/configs') || answer.status === 204 ? answer.text() : answer.json();
  }
}

export class LoopbackCluster {
  readonly #nodes = [];
  readonly #fleets = [];
  readonly #network = `127.${1 + (process.pid % 250)}.${++clusters}`;
  assignment = { roster: { seats: {} }, parameters: { 'evacuation.wait_takeover': '0' }, password: PASSWORD };

  constructor(onTestFinished, documents) {
    this.home = mkdtempSync(join(folder, 'cluster-'));
    this.hosts = join(this.home, 'hosts.json');
    this.program = join(folder, 'emqx.cjs');
    this.give(documents);
    onTestFinished(async () => {
      for (const fleet of this.#fleets) fleet.stop();
      await Promise.all(this.#nodes.map(({ driver }) => driver.stop()));
    });
  }

  assign(change) {
    this.assignment = { ...this.assignment, ...change };
    for (const { driver } of this.#nodes) driver.assign(this.assignment);
  }

  give(documents) {
    this.assign({ documents: Object.entries(documents).map(([key, text]) => ({ secret: 'mine', key, text })) });
  }

  seat(name, seat) {
    this.assign({ roster: { seats: { ...this.assignment.roster.seats, [name]: seat } } });
  }

  add(name, version = '6.2.2') {
    const node = new Node(this, name, `${this.#network}.${this.#nodes.length + 1}`, version);
    this.#nodes.push(node);
    const cores = this.#nodes.map(({ colleague }) => colleague).filter(({ host }) => host);
    // Running nodes read the file at any moment, so it is replaced whole.
    const next = `${this.hosts}.next`;
    writeFileSync(next, JSON.stringify(Object.fromEntries(cores.map((c) => [`${c.host}.test`, c.address]))));
    renameSync(next, this.hosts);
    if (node.colleague.host) this.seat(name, { isJoining: false });
    return node;
  }

  /** Cores first. */
  async serve(...names) {
    const nodes = names.map((name) => this.add(name));
    for (const areCores of [true, false])
      await Promise.all(nodes.filter((node) => 'objectionTo' in node.driver === areCores).map((node) => node.serve()));
    return nodes;
  }

  /** Its clients connect to the first node, for as long as that takes them. */
  async fleet(size, ...nodes) {
    const hosts = nodes.map(({ colleague }) => colleague.address);
    const fleet = new Fleet({ hosts, username: 'app', password: PASSWORD });
    this.#fleets.push(fleet);
    await fleet.start(size);
    return fleet;
  }
}
