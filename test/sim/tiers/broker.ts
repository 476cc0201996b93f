import { isPodReady } from '../../../src/members/facts.ts';
import type { Sandbox } from '../world/kubelet.ts';
import type { TierWorld } from './world.ts';

const CLIENTS = 12;
const RECONNECT_MS = 500;

/** One running engine process, of either tier. */
export interface Server {
  name: string;
  sandbox: Sandbox;
  isCore: boolean;
  version: string | undefined;
  isDraining: boolean;
  /** Replicas of durable storage, which have to move before a core leaves for good. */
  shards: number;
}

export interface Client {
  server: Server | undefined;
  /** Where sessions migrate, one whose client is away moves only if it is sent. */
  isAway: boolean;
  moves: number;
  losses: number;
}

/** The engine processes and their clients, who find them through the Services. */
export class Broker {
  readonly servers = new Map<string, Server>();
  readonly clients: Client[];
  readonly #world: TierWorld;

  constructor(world: TierWorld) {
    this.#world = world;
    this.clients = Array.from({ length: CLIENTS }, (_, index) => ({
      server: undefined,
      isAway: world.migrates && index % 2 === 1,
      moves: 0,
      losses: 0,
    }));
    this.#reconnect();
  }

  sessionsOn(server: Server): Client[] {
    return this.clients.filter((client) => client.server === server);
  }

  /** A replicant needs a core of its own version, and a leaf any core. */
  isAttached({ isCore, version }: Server): boolean {
    const { hasCores, migrates } = this.#world;
    const fits = (other: Server) => other.isCore && (!migrates || other.version === version);
    return isCore || !hasCores || [...this.servers.values()].some(fits);
  }

  accepts(server: Server | undefined): boolean {
    return server !== undefined && !server.isDraining && this.isAttached(server);
  }

  /** Whether a Service leads to it. */
  isEndpoint({ name, sandbox }: Server): boolean {
    const pod = this.#world.podOf(name);
    return pod?.metadata.uid === sandbox.uid && isPodReady(pod) && !pod.metadata.deletionTimestamp;
  }

  /** The client connects anew and takes its session along, if anybody lets it in. */
  redirect(client: Client): void {
    const endpoints = [...this.servers.values()].filter((server) => this.isEndpoint(server));
    const front = endpoints.filter(({ isCore }) => !isCore);
    const server = this.#world.stage.pick(front.length > 0 ? front : endpoints);
    if (this.accepts(server)) this.move(client, server);
    else if (!this.#world.migrates) client.server = undefined;
  }

  move(client: Client, server: Server): void {
    client.server = server;
    client.moves++;
  }

  halt(server: Server): void {
    if (this.servers.get(server.name) === server) this.servers.delete(server.name);
    for (const client of this.sessionsOn(server)) {
      client.server = undefined;
      client.losses++;
    }
  }

  #reconnect(): void {
    this.#world.stage.clock.after(RECONNECT_MS, () => this.#reconnect());
    for (const client of this.clients) if (!client.server) this.redirect(client);
  }
}
