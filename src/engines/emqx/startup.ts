/** The settings that EMQX reads only as it starts. They can pass its check and still keep it from starting. */
import { z } from 'zod';
import { isSameJson } from '../../base/json.ts';
import { Memo } from './memo.ts';
import type { Tree } from './tree.ts';

interface Kept {
  /** The last that EMQX has served on. */
  booted?: Tree;
  /** Those that are to replace them, which no start has proved yet. */
  pending?: Tree;
}

const tree = z.record(z.string(), z.json()).optional();

export class Startup {
  readonly #memo: Memo<Kept>;
  #run: { settings: Tree; hasBooted: boolean } | undefined;
  /** Of the last run that never booted. It is not stored, so each new pod tries the pending settings once more. */
  #failure: { settings: Tree; why: string } | undefined;
  /** The earlier settings have failed too, so the cause may lie in neither. */
  #isInDoubt = false;

  constructor(dataDirectory: string) {
    this.#memo = new Memo<Kept>(dataDirectory, 'startup', z.object({ booted: tree, pending: tree }));
  }

  get wanted(): Tree | undefined {
    const { booted, pending } = this.#kept();
    return pending ?? booted;
  }

  get needsRestart(): boolean {
    const { wanted = {} } = this;
    return !isSameJson(wanted, this.#run?.settings) && this.objectionTo(wanted) === undefined;
  }

  /** Why EMQX did not start on these, if it then did on the earlier ones. */
  objectionTo(settings: Tree): string | undefined {
    const isToBlame = this.#run?.hasBooted && !this.#isInDoubt && isSameJson(settings, this.#failure?.settings);
    return isToBlame ? this.#failure?.why : undefined;
  }

  propose(settings: Tree): void {
    if (isSameJson(settings, this.wanted)) return;
    const { booted } = this.#kept();
    this.#memo.write({ booted, pending: isSameJson(settings, booted) ? undefined : settings });
    this.#failure = undefined;
    this.#isInDoubt = false;
  }

  /** Gives the settings for a new run: the wanted ones, unless they have just failed and there are earlier ones. */
  begin(): Tree {
    const { booted, pending = booted ?? {} } = this.#kept();
    const settings = booted && isSameJson(pending, this.#failure?.settings) ? booted : pending;
    this.#run = { settings, hasBooted: false };
    return settings;
  }

  confirmBoot(): void {
    if (this.#run?.hasBooted !== false) return;
    const { settings } = this.#run;
    if (isSameJson(settings, this.#kept().pending)) this.#memo.write({ booted: settings });
    if (isSameJson(settings, this.#failure?.settings)) this.#failure = undefined;
    if (isSameJson(settings, this.wanted)) this.#isInDoubt = false;
    this.#run.hasBooted = true;
  }

  noteExit(why: string): void {
    if (this.#run?.hasBooted !== false) return;
    const { settings } = this.#run;
    if (this.#failure && !isSameJson(settings, this.#failure.settings)) this.#isInDoubt = true;
    this.#failure = { settings, why };
  }

  #kept(): Kept {
    return this.#memo.read() ?? {};
  }
}
