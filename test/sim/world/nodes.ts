import { nodes, pods } from '../../../src/kube/kinds.ts';
import type { Stage } from './stage.ts';

export const NODES = ['n1', 'n2', 'n3', 'n4', 'n5', 'n6', 'n7'];
/** They take only what has no other place to go. */
const SPARES = ['s1', 's2', 's3', 's4', 's5', 's6'];
const ALL = [...SPARES, ...NODES];
export const HOST = 'kubernetes.io/hostname';
export const ZONE = 'topology.kubernetes.io/zone';
const NOT_READY_AFTER_MS = 40_000;
const EVICTED_AFTER_MS = 300_000;
const ORPHANS_GO_AFTER_MS = 50_000;

export const zoneOf = (node: string): string => `zone-${(Number(node.slice(1)) - 1) % 3}`;
const readiness = (status: string) => ({ status: { conditions: [{ type: 'Ready', status }] } });

/** The Node objects, and what Kubernetes does about one that stops reporting. */
export class Nodes {
  readonly all = ALL;
  readonly #stage: Stage;
  readonly #closed = new Set<string>();
  readonly #lostAt = new Map<string, number>();

  constructor(stage: Stage) {
    this.#stage = stage;
    for (const name of ALL) {
      const metadata = { name, labels: { [HOST]: name, [ZONE]: zoneOf(name) } };
      stage.api.create(nodes, { apiVersion: 'v1', kind: 'Node', metadata, spec: {} });
      stage.api.patchStatus(nodes, metadata, readiness('True'));
    }
  }

  inZone(zone: string): string[] {
    return ALL.filter((node) => zoneOf(node) === zone);
  }

  /** The first of these that takes pods. */
  firstOpen(choices: string[]): string | undefined {
    return choices.find((node) => !this.#closed.has(node) && !this.#lostAt.has(node));
  }

  lostForMs(node: string): number {
    return this.#stage.clock.now() - (this.#lostAt.get(node) ?? Infinity);
  }

  /** As kubectl does, or as an autoscaler does. */
  close(name: string, how: 'cordon' | 'taint'): void {
    const taints = [{ key: 'ToBeDeletedByClusterAutoscaler', effect: 'NoSchedule' }];
    this.#closed.add(name);
    this.#stage.api.patch(nodes, { name }, { spec: how === 'cordon' ? { unschedulable: true } : { taints } });
  }

  open(name: string): void {
    this.#closed.delete(name);
    this.#stage.api.patch(nodes, { name }, { spec: { unschedulable: null, taints: null } });
  }

  stopReporting(name: string): void {
    const { api, clock } = this.#stage;
    const since = clock.now();
    const later = (delayMs: number, act: () => void) =>
      clock.after(delayMs, () => this.#lostAt.get(name) === since && api.get(nodes, { name }) && act());
    this.#lostAt.set(name, since);
    later(NOT_READY_AFTER_MS, () => {
      api.patchStatus(nodes, { name }, readiness('Unknown'));
      for (const { metadata } of this.#podsOn(name)) api.patchStatus(pods, metadata, readiness('False'));
    });
    later(NOT_READY_AFTER_MS + EVICTED_AFTER_MS, () => {
      for (const { metadata } of this.#podsOn(name)) api.remove(pods, metadata);
    });
  }

  reportAgain(name: string): void {
    this.#lostAt.delete(name);
    this.#stage.api.patchStatus(nodes, { name }, readiness('True'));
  }

  /** For one that has stopped reporting. */
  remove(name: string): void {
    const { api, clock } = this.#stage;
    api.remove(nodes, { name });
    clock.after(ORPHANS_GO_AFTER_MS, () => {
      for (const { metadata } of this.#podsOn(name)) api.remove(pods, metadata, 0);
    });
  }

  #podsOn(node: string) {
    return this.#stage.api.list(pods).filter(({ spec }) => spec.nodeName === node);
  }
}
