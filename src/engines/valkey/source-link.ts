import { connect } from 'node:net';
import { messageOf } from '../../base/logger.ts';
import type { Login, Source, SourceStanding } from '../../protocol/source.ts';
import { Connection } from './connection.ts';
import type { Info } from './info.ts';
import { parseInfo } from './info.ts';
import { APPLICATION, MORE_THAN_EXIST } from './names.ts';
import type { Command } from './resp.ts';

/** Redis before 7 takes one setting at a time. With a lag of 0 the count would not apply. */
const FENCE: Command[] = [
  ['CONFIG', 'SET', 'min-replicas-max-lag', 10],
  ['CONFIG', 'SET', 'min-replicas-to-write', MORE_THAN_EXIST],
];

/** A member's probe must not wait long for a server that is not its own. */
const ANSWER_MS = 1000;

export const connectTo = ({ host, port, username = APPLICATION, password }: Login): Connection =>
  new Connection(() => connect(port, host).setNoDelay(), username, password);

/** One member's way to a primary that is being adopted. */
export class SourceLink {
  readonly #source: Source;
  /** Where the source's last write ended, once it takes no more. */
  #end: { streamId: string; offset: bigint } | undefined;

  constructor(source: Source) {
    this.#source = source;
  }

  /** Gives its address, if it is a primary. */
  async find(signal: AbortSignal): Promise<string> {
    await this.#askPrimary([], signal);
    return this.#source.host;
  }

  commandsToFollow(address: string): Command[] {
    const { port, username = '', password = '' } = this.#source;
    return [
      ['CONFIG', 'SET', 'tls-replication', 'no', 'primaryuser', username, 'primaryauth', password],
      ['REPLICAOF', address, port],
    ];
  }

  /** Once the source is to end, this stops its writes. It does so again each time, since a restart would undo that. */
  async look(own: Info, signal: AbortSignal): Promise<SourceStanding & { isLeading: boolean }> {
    const isCopied = own.primarySilentSeconds !== undefined && own.isPersisting;
    const fences = this.#source.isEnding && isCopied;
    const theirs = await this.#askPrimary(fences ? FENCE : [], signal).catch(messageOf);
    const isLeading = typeof theirs !== 'string';
    if (isLeading && theirs.streamId !== this.#end?.streamId) this.#end = fences ? theirs : undefined;
    const isComplete = own.streamId === this.#end?.streamId && own.offset >= this.#end.offset;
    return { isLeading, ...(isComplete ? { sourceStage: 'complete' } : !isLeading && { sourceWait: theirs }) };
  }

  async #askPrimary(before: Command[], signal: AbortSignal): Promise<Info> {
    const connection = connectTo(this.#source);
    try {
      const send = async (commands: Command[]): Promise<Info> =>
        parseInfo(await connection.send([...commands, ['INFO']], { signal, deadlineMs: ANSWER_MS }));
      const info = await send([]);
      if (!info.isPrimary) throw new Error('it has become a replica');
      return before.length > 0 ? await send(before) : info;
    } catch (error) {
      throw new Error(`${this.#source.host} does not serve as the primary: ${messageOf(error)}`, { cause: error });
    } finally {
      connection.close();
    }
  }
}
