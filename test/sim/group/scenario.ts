import { expect } from 'vitest';
import { faultOf } from '../../../src/control/conditions.ts';
import { Stage } from '../world/stage.ts';
import { ABILITIES, GroupWorld } from './world.ts';

/** A simulated group that is driven step by step, and whose promises are checked at each. */
export class Scenario extends GroupWorld {
  static async converged(spec = {}, abilities = 'every action'): Promise<Scenario> {
    const scenario = new Scenario(new Stage(1, true), { ...ABILITIES[abilities], ...spec });
    await scenario.converges();
    for (const log of [scenario.consensus.changes, scenario.conduct.actions]) log.length = 0;
    return scenario;
  }

  get leader(): string {
    return this.consensus.leader.name;
  }

  get followers(): string[] {
    return this.consensus.voters.filter((name) => name !== this.leader);
  }

  fault(type) {
    return faultOf(this.set, type);
  }

  async reaches(holds: () => unknown, maxMs = 120_000): Promise<void> {
    const isReached = await this.until(holds, maxMs);
    expect(isReached, this.stage.timeline.slice(-20).join('\n')).toBe(true);
  }

  converges(): Promise<void> {
    return this.reaches(() => this.isConverged, 300_000);
  }

  async passes(durationMs: number): Promise<void> {
    await this.until(() => false, durationMs);
    expect(this.stage.violation).toBeUndefined();
  }

  restart(): void {
    this.change({ restartedAt: `${this.spec.restartedAt ?? ''}.` });
  }

  /** Its node loses power for good. The operators carry on, wherever they run. */
  async loses(name: string): Promise<void> {
    this.hasSuffered = true;
    this.kubelet.powerOff(this.kubelet.sandboxes.get(name).disk.node);
    for (const operator of this.operators) if (this.kubelet.poweredOff.has(operator.node)) operator.process.kill(false);
    await this.passes(15_000);
  }

  /** Restarts the set, and gives the most members that were down at once on the way to `isDone`. */
  async mostDownInRollout(isDone = () => this.isConverged): Promise<number> {
    let most = 0;
    this.restart();
    await this.reaches(() => {
      most = Math.max(
        most,
        this.wanted.filter((name) => !this.consensus.serves(this.consensus.nodes.get(name))).length,
      );
      return isDone();
    }, 300_000);
    return most;
  }
}
