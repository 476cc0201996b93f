import { expect } from 'vitest';
import { hasEnded } from '../../../src/api/operation.ts';
import { pods } from '../../../src/kube/kinds.ts';
import { Conduct } from '../checks/conduct.ts';
import { Stage } from './stage.ts';
import { World } from './world.ts';

/** A simulated Cluster that is driven step by step, and whose promises are checked at each. */
export class ClusterScenario extends World {
  readonly conduct = new Conduct(this);
  /** The pods that were created since it first converged, in order. */
  readonly created: string[] = [];

  static async converged(postgres = {}, seed = 1): Promise<ClusterScenario> {
    const scenario = new ClusterScenario(new Stage(seed, true), { postgres: { replicas: 3, ...postgres } });
    await scenario.converges();
    scenario.stage.api.onWrite(({ kind, before, after }) => {
      if (kind === pods && !before) scenario.created.push(after.metadata.name);
    });
    return scenario;
  }

  get followers(): string[] {
    return this.wanted.filter((name) => name !== this.record.leader);
  }

  statusOf(operation: string) {
    return this.requests.named(operation)?.status;
  }

  async reaches(holds: () => unknown, maxMs = 120_000): Promise<void> {
    const isReached = await this.until(holds, maxMs);
    expect(isReached, this.stage.timeline.slice(-20).join('\n')).toBe(true);
  }

  converges(): Promise<void> {
    return this.reaches(() => this.isConverged);
  }

  async passes(durationMs: number): Promise<void> {
    await this.until(() => false, durationMs);
    expect(this.stage.violation).toBeUndefined();
  }

  /** Gives the status that the Operation ends with. */
  async ends(operation: string, maxMs?: number) {
    await this.reaches(() => hasEnded(this.requests.named(operation)), maxMs);
    return this.statusOf(operation);
  }
}
