import { z } from 'zod';
import type { DriverContext } from '../../agent/driver.ts';
import { ACCOUNT, CLUSTER, USER } from './names.ts';
import { request } from './protocol.ts';
import type { Report } from './reports.ts';
import { isHeard, metaLeaderIn, report } from './reports.ts';
import { derivedPassword } from './secrets.ts';

/** A stream remembers who moved it last. Unless that names this cluster, a replica that it loses is never replaced. */
const ORIGIN = `Nats-Request-Info: ${JSON.stringify({ cluster: CLUSTER })}`;

const outcome = z.object({ error: z.object({ description: z.string() }).optional() });

function isComplete(reports: Report[]): boolean {
  const expected = metaLeaderIn(reports)?.meta?.replicas.filter(isHeard);
  return expected?.every(({ name }) => reports.some(({ server }) => server === name)) ?? false;
}

/** What the agent asks of the whole cluster, through its own core. */
export class System {
  readonly #context: DriverContext;

  constructor(context: DriverContext) {
    this.#context = context;
  }

  /** From every server that answers in time. The meta leader is among them. */
  async survey(signal: AbortSignal): Promise<Report[]> {
    const reports: Report[] = [];
    for await (const reply of this.#request('$SYS.REQ.SERVER.PING.JSZ', { consumer: true, config: true }, signal)) {
      const { data } = report.safeParse(reply);
      if (data) reports.push(data);
      if (isComplete(reports)) break;
    }
    if (!metaLeaderIn(reports)) throw new Error("JetStream's meta leader does not answer");
    return reports;
  }

  stepDown(signal: AbortSignal): Promise<void> {
    return this.#order('step down', '$JS.API.META.LEADER.STEPDOWN', { placement: { cluster: CLUSTER } }, signal);
  }

  removePeer(peer: string, signal: AbortSignal): Promise<void> {
    return this.#order('remove a server', '$JS.API.SERVER.REMOVE', { peer_id: peer }, signal);
  }

  /** JetStream adds a replica elsewhere, moves the consumers, and then drops this one. */
  moveOff(stream: string, server: string, signal: AbortSignal): Promise<void> {
    const subject = `$JS.API.ACCOUNT.STREAM.MOVE.${ACCOUNT.application}.${stream}`;
    return this.#order(`move stream ${stream}`, subject, { server }, signal);
  }

  /** The stream stays where it was. */
  cancelMove(stream: string, signal: AbortSignal): Promise<void> {
    const subject = `$JS.API.ACCOUNT.STREAM.CANCEL_MOVE.${ACCOUNT.application}.${stream}`;
    return this.#order(`call off the move of stream ${stream}`, subject, {}, signal);
  }

  /** A server takes a snapshot when a stream is deleted, if the streams that are left differ from its last. */
  async provokeSnapshots(signal: AbortSignal): Promise<void> {
    const [a, b] = [`${this.#context.member}-a`, `${this.#context.member}-b`];
    for (const [verb, name] of [
      ['CREATE', a],
      ['CREATE', b],
      ['DELETE', b],
      ['DELETE', a],
    ]) {
      const body = verb === 'CREATE' ? { name } : undefined;
      // A stream that is given to a server which is stuck gets no answer, and is in the log all the same.
      const replies = this.#request(`$JS.API.STREAM.${verb}.${name}`, body, signal, USER.scratch);
      await replies.next();
      await replies.return(undefined);
    }
  }

  async #order(what: string, subject: string, body: object, signal: AbortSignal): Promise<void> {
    for await (const reply of this.#request(subject, body, signal)) {
      const { error } = outcome.parse(reply);
      // A stream's leader shows a move a moment after it has begun.
      if (error && !error.description.startsWith('stream move already in progress'))
        throw new Error(`JetStream refuses to ${what}: ${error.description}`);
      return;
    }
    throw new Error(`JetStream did not answer the request to ${what}`);
  }

  #request(subject: string, body: object | undefined, signal: AbortSignal, user: string = USER.system): AsyncGenerator {
    const password = derivedPassword(this.#context, user);
    return request(
      { server: this.#context, user, password },
      { subject, header: user === USER.system ? ORIGIN : undefined, body },
      signal,
    );
  }
}
