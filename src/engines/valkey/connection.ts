import type { Socket } from 'node:net';
import { systemClock } from '../../base/clock.ts';
import type { Command, Reply } from './resp.ts';
import { decode, encode, Refusal } from './resp.ts';

const ANSWER_MS = 2000;

/** Valkey took the commands and did not answer in time. */
export class Silence extends Error {
  override readonly name = 'Silence';
}

export interface Limits {
  signal?: AbortSignal;
  deadlineMs?: number;
}

interface Waiter {
  resolve: (reply: Reply) => void;
  reject: (error: Error) => void;
}

/** A kept connection. It opens at the first command, and again after any failure. */
export class Connection {
  readonly #dial: () => Socket;
  readonly #login: Command;
  #socket: Socket | undefined;
  #isLoggedIn = false;
  readonly #waiters: Waiter[] = [];

  constructor(dial: () => Socket, user: string, password: string | undefined) {
    this.#dial = dial;
    this.#login = password === undefined ? ['PING'] : ['AUTH', user, password];
  }

  get remoteAddress(): string | undefined {
    return this.#socket?.remoteAddress;
  }

  /** Sends the commands in one write and gives the reply to the last. Fails if any was refused. */
  async send(commands: Command[], { signal, deadlineMs = ANSWER_MS }: Limits = {}): Promise<Reply | undefined> {
    signal?.throwIfAborted();
    const all = this.#isLoggedIn ? commands : [this.#login, ...commands];
    const socket = (this.#socket ??= this.#open());
    const pending = all.map(() => new Promise<Reply>((resolve, reject) => this.#waiters.push({ resolve, reject })));
    socket.write(all.map(encode).join(''));
    const abandon = (): void => this.close();
    const cancel = systemClock.after(deadlineMs, () =>
      this.close(new Silence(`Valkey gave no answer in ${deadlineMs / 1000} s`)),
    );
    signal?.addEventListener('abort', abandon);
    try {
      const replies = await Promise.all(pending);
      const refusal = replies.find((reply) => reply instanceof Refusal);
      if (socket === this.#socket && !(replies[0] instanceof Refusal)) this.#isLoggedIn = true;
      if (refusal) throw refusal;
      return replies.at(-1);
    } finally {
      cancel();
      signal?.removeEventListener('abort', abandon);
    }
  }

  close(reason = new Error('the connection to Valkey was closed')): void {
    this.#socket?.destroy();
    this.#socket = undefined;
    this.#isLoggedIn = false;
    for (const { reject } of this.#waiters.splice(0)) reject(reason);
  }

  #open(): Socket {
    const socket = this.#dial();
    const fail = (reason?: Error): void => (this.#socket === socket ? this.close(reason) : undefined);
    let unread = Buffer.alloc(0);
    socket.on('error', fail).on('close', () => fail());
    return socket.on('data', (chunk: Buffer) => {
      unread = Buffer.concat([unread, chunk]);
      try {
        for (let next = decode(unread); next; next = decode(unread)) {
          unread = unread.subarray(next.end);
          this.#waiters.shift()?.resolve(next.reply);
        }
      } catch (error) {
        socket.destroy(error as Error);
      }
    });
  }
}
