import type { ClientRequest } from 'node:http';
import { exchangeWith } from '../http-exchange.ts';

export interface Reply {
  isOk: boolean;
  body: string;
}

export async function exchange(request: ClientRequest, body: string | undefined, deadlineMs: number): Promise<Reply> {
  const reply = await exchangeWith('etcd', request, body, deadlineMs);
  return { isOk: reply.status === 200, body: reply.body };
}
