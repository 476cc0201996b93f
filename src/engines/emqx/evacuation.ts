/** A drain is an evacuation. EMQX does not say who began one, so a memo, written first, marks Baton's own. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Api } from './api.ts';
import { forgiving, Refusal } from './api.ts';
import { Memo } from './memo.ts';
import { loadOf } from './nodes.ts';

const status = z.discriminatedUnion('status', [
  z.object({ status: z.literal('disabled') }),
  z.object({ status: z.literal('enabled'), process: z.string(), state: z.string().optional() }),
]);
const begun = z.object({ recipients: z.array(z.string()) });

const FENCED = ['evicting_conns', 'waiting_takeover', 'evicting_sessions', 'prohibiting'];

interface Pace {
  conn_evict_rate: number;
  sess_evict_rate: number;
  wait_health_check: string;
  wait_takeover: string;
}

/** Every field is sent, since EMQX takes a missing wait for 60 s. The Services have dropped the member by now. */
export function paceOf(parameters: Record<string, string> = {}): Pace {
  const given = (name: keyof Pace, otherwise: number): number => Number(parameters[`evacuation.${name}`] ?? otherwise);
  return {
    conn_evict_rate: given('conn_evict_rate', 500),
    sess_evict_rate: given('sess_evict_rate', 500),
    wait_health_check: `${given('wait_health_check', 0)}s`,
    wait_takeover: `${given('wait_takeover', 10)}s`,
  };
}

export class Evacuation {
  readonly #node: string;
  readonly #dataDirectory: string;
  readonly #own: Memo<z.infer<typeof begun>>;

  constructor(node: string, dataDirectory: string) {
    this.#node = node;
    this.#dataDirectory = dataDirectory;
    this.#own = new Memo(dataDirectory, 'evacuation', begun);
  }

  get isOwn(): boolean {
    return this.#own.read() !== undefined;
  }

  /** EMQX would resume it, without its recipients. If the drain is still wanted, it begins anew. */
  dropOwnBeforeStart(): void {
    if (this.isOwn) rmSync(join(this.#dataDirectory, '.evacuation'), { force: true });
    this.#own.erase();
  }

  /** Why the node takes no clients, unless that is Baton's own drain. */
  async refusal(api: Api, signal: AbortSignal): Promise<string | undefined> {
    const wasOwn = this.isOwn;
    const now = await api.get('/load_rebalance/status', status, signal);
    if (now.status === 'disabled') return undefined;
    if (now.process !== 'evacuation') return `it gives up sessions in a ${now.process}`;
    if (wasOwn || this.isOwn) return undefined;
    return 'an evacuation that Baton did not start is on: `emqx ctl rebalance stop` ends it';
  }

  /** Gives whether the node is fenced and empty. EMQX's own last state counts the cluster's durable sessions too. */
  async advance(api: Api, recipients: string[], pace: Pace, signal: AbortSignal): Promise<boolean> {
    const now = await api.get('/load_rebalance/status', status, signal);
    const isOn = now.status === 'enabled';
    if (isOn && now.process !== 'evacuation') throw new Error(`it waits for a ${now.process} to end`);
    const { sessions } = await loadOf(api, this.#node, signal);
    if (isOn && FENCED.includes(now.state ?? '') && sessions === 0) return true;

    const own = this.#own.read();
    if (isOn && !own) return false;
    const isAstray = own?.recipients.some((node) => !recipients.includes(node)) || own?.recipients.length === 0;
    if (recipients.length === 0 && sessions > 0) {
      if (isOn) await this.undo(api, signal);
      throw new Error('no other member can take its sessions. Add one, or lower update.drainDeadlineSeconds');
    }
    if (!isOn) await this.#begin(api, recipients, pace, signal);
    else if (isAstray && sessions > 0) {
      await this.undo(api, signal);
      await this.#begin(api, recipients, { ...pace, wait_health_check: '0s' }, signal);
    }
    return false;
  }

  async undo(api: Api, signal: AbortSignal): Promise<void> {
    if (!this.isOwn) return;
    await api.send('POST', `/load_rebalance/${this.#node}/evacuation/stop`, {}, signal).catch(forgiving('not_started'));
    this.#own.erase();
  }

  /** With no recipient it only fences a node that is empty. */
  async #begin(api: Api, recipients: string[], pace: Pace, signal: AbortSignal): Promise<void> {
    const wasAsked = this.isOwn;
    this.#own.write({ recipients });
    const body = { ...pace, ...(recipients.length > 0 && { migrate_to: recipients }) };
    try {
      await api.send('POST', `/load_rebalance/${this.#node}/evacuation/start`, body, signal);
    } catch (error) {
      // Without an answer it may have begun all the same.
      if (!(error instanceof Refusal) || error.status >= 500) throw error;
      if (!wasAsked) this.#own.erase();
      if (error.body.includes('already_started')) return;
      // One recipient that is down or evacuating makes EMQX refuse them all.
      const unfit: string[] = /Nodes unavailable|Invalid nodes/.test(error.body)
        ? (error.body.match(/emqx@[\w.:-]+/g) ?? [])
        : [];
      const fit = recipients.filter((node) => !unfit.includes(node));
      if (fit.length === 0 || fit.length === recipients.length) throw error;
      await this.#begin(api, fit, pace, signal);
    }
  }
}
