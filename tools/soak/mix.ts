/** Draws the faults. Clusters meet theirs side by side, each once it has recovered from its last. A node's wait for all. */
import { setTimeout as sleep } from 'node:timers/promises';
import { now } from '../../src/check/job.ts';
import type { Dice } from './dice.ts';
import type { ClusterFault } from './faults.ts';
import { CLUSTER_FAULTS, drawFrom, OPERATOR_FAULTS, SITE_FAULTS, SWITCHOVER } from './faults.ts';
import type { Site, Subject } from './site.ts';
import { untilWell } from './site.ts';

/** Time for a fault to show, so that the state from before it does not pass for a recovery. */
const SHOWS_MS = 4000;
const APART_MS = 3000;
const FAULT_SECONDS = { least: 5, most: 25 };

export interface Strike {
  fault: string;
  /** The names of the Clusters that it could harm. */
  subjects: string[];
  isPlanned: boolean;
  from: number;
  /** When they had all recovered. */
  until?: number;
}

export class Mix {
  readonly strikes: Strike[] = [];
  readonly #site: Site;
  readonly #dice: Dice;
  readonly #say: (step: string) => void;

  constructor(site: Site, dice: Dice, say: (step: string) => void) {
    this.#site = site;
    this.#dice = dice;
    this.#say = say;
  }

  /** Fails as soon as something does not recover. */
  async runUntil(deadline: number): Promise<void> {
    while (now() < deadline) {
      await this.#strikeClusters();
      if (now() < deadline) await this.#strikeNode();
    }
  }

  /** Every draw is made before anything is awaited, so timing changes none of them. */
  async #strikeClusters(): Promise<void> {
    const [site, dice] = [this.#site, this.#dice];
    const soon = (): Promise<void> => sleep(dice.between(0, site.subjects.length) * APART_MS);
    const onClusters = [...site.subjects, site.elder].map(async (subject) => {
      const fitting =
        subject === site.elder ? [SWITCHOVER] : CLUSTER_FAULTS.filter((one) => one.fits?.(subject) ?? true);
      const [fault, aim, seconds] = [drawFrom(fitting, dice), dice.between(0, 5), this.#seconds()];
      await soon();
      await this.#strikeCluster(subject, fault, aim, seconds);
    });
    const fault = drawFrom(OPERATOR_FAULTS, dice);
    const onOperator =
      dice.between(0, 1) === 0 && soon().then(() => this.#strike(fault, '', [], () => fault.inject(site, 0, 0)));
    await Promise.all([...onClusters, onOperator]);
  }

  /** Half of the aims are at the leader. */
  async #strikeCluster(subject: Subject, fault: ClusterFault, aim: number, seconds: number): Promise<void> {
    const [members, { leader }] = await Promise.all([subject.database.pods(), subject.database.setStatus()]);
    const victim = members[aim] ?? members.find(({ metadata }) => metadata.name === leader) ?? members[0];
    if (!victim) throw new Error(`${subject.name} has no pod.`);
    await this.#strike(fault, victim.metadata.name, [subject], () => fault.inject(subject, victim, seconds));
  }

  #strikeNode(): Promise<void> {
    const site = this.#site;
    const [fault, node, seconds] = [drawFrom(SITE_FAULTS, this.#dice), this.#dice.pick(site.nodes), this.#seconds()];
    return this.#strike(fault, `n${node}`, site.subjects, () => fault.inject(site, node, seconds));
  }

  async #strike(
    fault: { name: string; isPlanned?: boolean },
    where: string,
    subjects: Subject[],
    inject: () => Promise<unknown>,
  ): Promise<void> {
    const strike: Strike = {
      fault: fault.name,
      subjects: subjects.map(({ name }) => name),
      isPlanned: fault.isPlanned === true,
      from: now(),
    };
    const title = `${this.strikes.push(strike)}. ${fault.name} ${where}`.trim();
    this.#say(title);
    await inject();
    await sleep(SHOWS_MS);
    await Promise.all(subjects.map(untilWell));
    strike.until = now();
    this.#say(`${title}: over after ${Math.round((strike.until - strike.from) / 1000)} s`);
  }

  #seconds(): number {
    return this.#dice.between(FAULT_SECONDS.least, FAULT_SECONDS.most);
  }
}
