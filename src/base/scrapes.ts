import type { ServerResponse } from 'node:http';
import { messageOf } from './logger.ts';

export const METRICS_PATH = '/metrics';

const SHARED_FOR_MS = 1000;

/** Anybody may scrape, and a failover must not wait for that. So scrapes that come close together share one reading. */
export function scrapeHandler(read: () => Promise<string | Buffer>): (response: ServerResponse) => void {
  let reading: Promise<string | Buffer> | undefined;
  return (response) => {
    reading ??= read().finally(() => setTimeout(() => (reading = undefined), SHARED_FOR_MS).unref());
    reading.then(
      (page) => response.writeHead(200, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' }).end(page),
      (error: unknown) => response.writeHead(500).end(messageOf(error)),
    );
  };
}
