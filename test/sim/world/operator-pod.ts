import { ApiError } from '../../../src/kube/transport.ts';
import type { ApiRequest, Transport } from '../../../src/kube/transport.ts';
import type { Dial } from '../../../src/members/link.ts';
import { runOperator } from '../../../src/operator/operator.ts';
import { issuer } from '../../../tools/testbed/keyrings.ts';
import type { Connection, Faults } from '../api/connection.ts';
import type { Kubelet } from './kubelet.ts';
import { API } from './network.ts';
import { never, Process } from './process.ts';
import type { Stage } from './stage.ts';

const PAIR = { certificate: 'certificate', key: 'key' };

function rightFor({ verb, kind, subresource }): string {
  if (verb === 'evict') return 'create pods/eviction';
  return `${verb === 'replace' ? 'update' : verb} ${kind.plural}${subresource ? `/${subresource}` : ''}`;
}

/** One replica of the real operator, restarted whenever it dies. */
export class OperatorPod {
  readonly name: string;
  node: string;
  process: Process;
  agentImage = 'baton:1';
  maxRollouts: number | undefined;
  /** Set while it is to stay down. */
  isHeldDown = false;
  /** In force on top of the network's own. */
  faults: Faults = {};
  connections: Connection[] = [];
  onRequest: (request: ApiRequest) => void = () => {};
  /** Each right that a call has needed, as in `patch pods/resize`. */
  readonly rightsUsed = new Set<string>();
  readonly #stage: Stage;
  readonly #kubelet: Kubelet;

  constructor(name: string, node: string, stage: Stage, kubelet: Kubelet) {
    this.name = name;
    this.node = node;
    this.#stage = stage;
    this.#kubelet = kubelet;
    this.#start();
  }

  #start(): void {
    const stage = this.#stage;
    const restartSoon = () => stage.clock.after(stage.between(300, 3000), () => this.#start());
    if (this.isHeldDown || this.#kubelet.poweredOff.has(this.node)) return void restartSoon();
    const process = new Process(stage.clock, this.node);
    this.process = process;
    this.connections = [];
    process.onDeath(() => {
      for (const connection of this.connections) connection.dropWatches();
      restartSoon();
    });
    const surroundings = {
      connect: () => this.#connect(process),
      meter: stage.meterFor?.(process),
      dial: this.#dialFrom(process),
      issuer: { ...issuer, issue: () => Promise.resolve(PAIR), newSecret: () => 'secret' },
      newPassword: () => `password-${stage.between(0, 1e9)}`,
      clock: process,
      random: stage.random,
      log: stage.logger(this.name),
      identity: this.name,
      namespace: 'baton-system',
      installation: { agentImage: this.agentImage },
      maxRollouts: this.maxRollouts,
      onSynced: () => {},
    };
    void runOperator(surroundings, new AbortController().signal);
  }

  #connect(process: Process): Transport {
    const { api, network } = this.#stage;
    const connection = api.connect(this.name);
    this.connections.push(connection);
    const reaches = () => network.connects(this.node, API);
    connection.faults = {
      request: (request) => {
        if (!network.carries(this.node, API)) return { requestDelayMs: Infinity };
        const replyDelayMs = network.carries(API, this.node) ? network.latencyMs : Infinity;
        return { requestDelayMs: network.latencyMs + 2, replyDelayMs, ...this.faults.request?.(request) };
      },
      watch: (request) => (reaches() ? this.faults.watch?.(request) : new ApiError(503, 'Unavailable', 'no route')),
      eventDelayMs: (request) => {
        if (reaches()) return this.faults.eventDelayMs?.(request) ?? network.latencyMs;
        network.atNextHeal(() => connection.dropWatches(new Error('connection reset')));
        return Infinity;
      },
    };
    const gated = <T>(result: Promise<T>, isWrite: boolean): Promise<T> =>
      new Promise((resolve, reject) => {
        result.then(
          (reply) => (!isWrite || process.survivesStep()) && process.deliver(() => resolve(reply)),
          (error) => process.deliver(() => reject(error)),
        );
      });
    return {
      request: (request) => {
        const isWrite = request.verb !== 'get' && request.verb !== 'list' && request.kind.plural !== 'leases';
        if (!process.isAlive || (isWrite && !process.survivesStep())) return { result: never(), cancel: () => {} };
        if (isWrite) this.onRequest(request);
        this.rightsUsed.add(rightFor(request));
        const { result, cancel } = connection.request(request);
        return { result: gated(result, isWrite), cancel };
      },
      watch: (request, onEvent) => {
        this.rightsUsed.add(`watch ${request.kind.plural}`);
        let isOpen = true;
        const call = connection.watch(request, (event) => process.deliver(() => isOpen && onEvent(event)));
        const cancel = () => {
          isOpen = false;
          call.cancel();
        };
        return { result: gated(call.result, false), cancel };
      },
    };
  }

  #dialFrom(process: Process): Dial {
    const { network } = this.#stage;
    const kubelet = this.#kubelet;
    return ({ ip }, listeners) => {
      const [node] = ip.split('.');
      const [out, back] = [network.pipe(this.node, node), network.pipe(node, this.node)];
      let isOpen = true;
      let container;
      let hangUp = () => {};
      const tell = (news: () => void) => back(() => process.deliver(() => isOpen && news()));
      const refuse = () => tell(() => listeners.onClose(true));
      const close = () => {
        isOpen = false;
        forgetDeath();
        out(() => hangUp());
      };
      const forgetDeath = process.onDeath(close);

      out(() => {
        if (kubelet.poweredOff.has(node) || !isOpen) return;
        container = [...kubelet.sandboxes.values()].find((sandbox) => sandbox.ip === ip)?.container;
        if (!container?.member) return refuse();
        container.process.deliver(() => {
          if (!isOpen) return;
          const unsubscribe = container.member.feed.subscribe((message) => {
            if (container.process.isAlive) tell(() => listeners.onMessage(message));
          });
          const forget = container.process.onDeath((isOrderly) => isOrderly && refuse());
          hangUp = () => {
            unsubscribe();
            forget();
          };
        });
      });
      return {
        send: (message) => {
          if (!process.survivesStep()) return;
          out(() => container?.process.deliver(() => container.member?.receive(message)));
          process.survivesStep();
        },
        close,
      };
    };
  }
}
