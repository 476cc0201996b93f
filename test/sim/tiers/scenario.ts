import { expect } from 'vitest';
import { clusters } from '../../../src/api/cluster.ts';
import { engines } from '../../../src/api/engine.ts';
import { LABEL } from '../../../src/api/names.ts';
import { faultOf } from '../../../src/control/conditions.ts';
import { services } from '../../../src/kube/kinds.ts';
import { Stage } from '../world/stage.ts';
import type { Flavour } from './flavours.ts';
import { FLAVOURS } from './flavours.ts';
import { differenceFromSpec } from './rest.ts';
import { EDGE, NAMESPACE } from './names.ts';
import { TierWorld } from './world.ts';

const CLUSTER = { name: 'mq', namespace: NAMESPACE };

/** Simulated tiers that are driven step by step, and whose promises are checked at each. */
export class Scenario extends TierWorld {
  static async converged(flavour: Flavour, edge = {}, core = {}): Promise<Scenario> {
    const scenario = new Scenario(new Stage(1, true), flavour);
    scenario.createSets({ core, edge });
    return scenario.#settled();
  }

  /** `watched` is the set whose members an Operation is judged by. */
  static ofCluster(components: object, watched = EDGE): Promise<Scenario> {
    return Scenario.ofNewCluster(components, watched).#settled();
  }

  static ofNewCluster(components: object, watched = EDGE): Scenario {
    const scenario = new Scenario(new Stage(1, true), 'emqx', watched);
    const { core, edge } = FLAVOURS.emqx;
    const common = { command: ['broker'], port: 1883, user: 1000 };
    const versions = ['1.0', '1.1'].map((version) => ({ version, image: `broker:${version}` }));
    const create = (kind, metadata, spec) =>
      scenario.stage.api.create(kind, { apiVersion: kind.apiVersion, kind: kind.kind, metadata, spec });
    const offered = { core: { ...core, ...common }, edge: { ...edge, ...common, dependsOn: 'core' } };
    create(engines, { name: 'broker' }, { defaultVersion: '1.0', versions, components: offered });
    create(clusters, CLUSTER, { engine: 'broker', components });
    return scenario;
  }

  get cluster() {
    return this.stage.api.get(clusters, CLUSTER);
  }

  override get target() {
    return this.cluster ?? this.set;
  }

  /** The set that the Cluster's own Service leads to. */
  get entry(): string {
    return this.stage.api.get(services, { name: 'mq-broker', namespace: NAMESPACE })?.spec.selector[LABEL.memberSet];
  }

  get edgeMembers(): string[] {
    return this.podsOf(EDGE).map(({ metadata }) => metadata.name);
  }

  get lostSessions(): number {
    return this.broker.clients.reduce((sum, { losses }) => sum + losses, 0);
  }

  changeCluster(spec: object): void {
    this.stage.api.patch(clusters, CLUSTER, { spec });
  }

  wait(set = EDGE) {
    return faultOf(this.setNamed(set), 'UpToDate');
  }

  isDraining(member: string): boolean {
    return this.broker.servers.get(member)?.isDraining === true;
  }

  async reaches(holds: () => unknown, maxMs = 120_000): Promise<void> {
    const isReached = await this.until(holds, maxMs);
    expect(isReached, this.stage.timeline.slice(-30).join('\n')).toBe(true);
  }

  async converges(): Promise<void> {
    await this.passes(1000);
    await this.reaches(() => this.isConverged && !differenceFromSpec(this), 300_000);
  }

  async passes(durationMs: number): Promise<void> {
    await this.until(() => false, durationMs);
    expect(this.stage.violation, this.stage.timeline.slice(-30).join('\n')).toBeUndefined();
  }

  /** Nothing has happened yet, and the clients are spread over the tier in front. */
  async #settled(): Promise<Scenario> {
    await this.passes(3000);
    await this.converges();
    const servers = [...this.broker.servers.values()].toSorted((a, b) => a.name.localeCompare(b.name));
    const front = servers.filter(({ isCore }) => isCore === (this.edgeMembers.length === 0));
    for (const [index, client] of this.broker.clients.entries())
      Object.assign(client, { server: front[Math.floor(index / 2) % front.length], moves: 0, losses: 0 });
    this.conduct.steps.length = 0;
    return this;
  }
}
