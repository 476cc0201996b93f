/**
 * The configuration that EMQX keeps for all its nodes, which each copies from a core as it starts. Every core puts a
 * change in force, and none waits for another: they all send the same, and after a refusal all restore the same.
 */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { DriverContext } from '../../agent/driver.ts';
import type { Api } from './api.ts';
import { Refusal } from './api.ts';
import { complaintOfApi, valuesIn } from './complaint.ts';
import { parseHocon } from './hocon.ts';
import { Memo } from './memo.ts';
import { LICENCE_KEY, Rejection, withDefaults } from './settings.ts';
import type { Tree } from './tree.ts';
import { valueAt } from './tree.ts';

const known = z.object({
  /** As HOCON, what was last in force of each root that Baton has set. */
  roots: z.record(z.string(), z.string()),
  /** The roots of a change that has been neither taken nor undone. */
  unsettled: z.array(z.string()),
});
type Roots = z.infer<typeof known>['roots'];

/** JSON is HOCON, and in it no text of a user's is anything but a string. */
function rootsOf(tree: Tree): Roots {
  const lines = Object.entries(tree).map(([root, value]) => [
    root,
    `${JSON.stringify(root)} = ${JSON.stringify(value)}`,
  ]);
  return Object.fromEntries(lines) as Roots;
}

/** A root that has no text goes back to EMQX's defaults. */
function textOf(names: string[], roots: Roots): string {
  const reset = (root: string): string => (root === 'cluster' ? 'cluster.links = []' : `${JSON.stringify(root)} = {}`);
  return names.map((root) => roots[root] ?? reset(root)).join('\n');
}

const isBadRequest = (error: unknown): error is Refusal => error instanceof Refusal && error.status === 400;

export class ClusterConfiguration {
  readonly #context: DriverContext;
  readonly #memo: Memo<z.infer<typeof known>>;
  /** The memo may be behind what the other cores did while this one was down. */
  #mayBeBehind = true;
  #licenceAtStart = '';

  constructor(context: DriverContext) {
    this.#context = context;
    this.#memo = new Memo(context.dataDirectory, 'configuration', known);
  }

  /** Gives the licence to start with: the last that was in force, or else the one that is asked for. */
  prepareStart(wanted: Tree): string {
    // Without it, a new core would let anybody in until it was first configured.
    const file = join(this.#context.dataDirectory, 'configs', 'cluster.hocon');
    mkdirSync(dirname(file), { recursive: true });
    if (!existsSync(file))
      writeFileSync(file, Object.values(rootsOf(withDefaults({}, this.#context))).join('\n'), { flush: true });
    const last = this.#memo.read()?.roots.license;
    const licence = valueAt(last === undefined ? withDefaults(wanted, this.#context) : parseHocon(last), LICENCE_KEY);
    this.#mayBeBehind = true;
    this.#licenceAtStart = typeof licence === 'string' ? licence : '';
    return this.#licenceAtStart;
  }

  /** Throws a Rejection only once the earlier configuration is back in force. */
  async apply(api: Api, live: Tree, signal: AbortSignal): Promise<void> {
    const wanted = rootsOf(withDefaults(live, this.#context));
    const { roots, unsettled } = this.#memo.read() ?? { roots: {} as Roots, unsettled: [] };
    const named = new Set([...Object.keys(wanted), ...Object.keys(roots), ...unsettled]);
    const changed = [...named].filter((root) => wanted[root] !== roots[root] || unsettled.includes(root));
    const isReadBack = this.#mayBeBehind && unsettled.length === 0;
    const earlier = isReadBack ? await this.#readBack(api, changed, roots, signal) : roots;
    this.#mayBeBehind = false;
    if (changed.length === 0) return;

    this.#memo.write({ roots: earlier, unsettled: changed });
    try {
      // A root that was only ever tried may be one that EMQX does not have.
      const tried = changed.filter((root) => !(root in wanted) && !(root in earlier));
      await this.#restore(api, tried, {}, signal);
      const meant = changed.filter((root) => !tried.includes(root));
      if (meant.length > 0) await api.replaceConfiguration(textOf(meant, wanted), signal);
    } catch (error) {
      if (!isBadRequest(error)) throw error;
      await this.#restore(api, changed, earlier, signal);
      this.#memo.write({ roots: earlier, unsettled: [] });
      throw new Rejection(complaintOfApi(error.body, [live, Object.values(earlier).map(valuesIn)]));
    }
    this.#memo.write({ roots: wanted, unsettled: [] });
  }

  /**
   * EMQX keeps the roots that it took beside one that it refuses. Given them together it knows in which order to undo
   * them, but one that it does not have makes it refuse them all.
   */
  async #restore(api: Api, names: string[], earlier: Roots, signal: AbortSignal): Promise<void> {
    if (names.length === 0) return;
    try {
      await api.replaceConfiguration(textOf(names, earlier), signal);
    } catch (error) {
      if (!isBadRequest(error)) throw error;
      const [only = ''] = names;
      if (names.length > 1) for (const root of names) await this.#restore(api, [root], earlier, signal);
      else if (only in earlier)
        throw new Error(`EMQX refused a change, and will not go back to its earlier ${only}`, { cause: error });
    }
  }

  async #readBack(api: Api, names: string[], roots: Roots, signal: AbortSignal): Promise<Roots> {
    // The node would give the path of its licence, which means nothing to another.
    const found = { ...rootsOf({ license: { key: this.#licenceAtStart } }), ...roots };
    for (const root of names.filter((name) => name !== 'license')) {
      const text = await api.readConfiguration(root, signal).catch(unknownRoot);
      if (text !== undefined) found[root] = text;
    }
    return found;
  }
}

function unknownRoot(error: unknown): undefined {
  if (!isBadRequest(error)) throw error;
}
