import type { ClientRequest, IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';

export interface HttpReply {
  status: number;
  body: string;
}

/** Sends the request and reads its whole reply. A failure reads the same each time: it names `server`, and no address. */
export async function exchangeWith(
  server: string,
  request: ClientRequest,
  body: string | undefined,
  deadlineMs: number,
): Promise<HttpReply> {
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    request.destroy();
  }, deadlineMs);
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request.on('response', resolve).on('error', reject).end(body);
    });
    return { status: response.statusCode ?? 0, body: await text(response) };
  } catch (error) {
    const cause = isLate ? ` within ${deadlineMs / 1000} s` : ` (${(error as NodeJS.ErrnoException).code})`;
    throw new Error(`${server} did not answer${cause}`, { cause: error });
  } finally {
    clearTimeout(timer);
  }
}
