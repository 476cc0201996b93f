import type { Server } from 'node:http';
import { createServer } from 'node:http';
import { METRICS_PATH, scrapeHandler } from '../base/scrapes.ts';
import { isWithdrawn } from '../protocol/messages.ts';
import { READY_PATH } from '../protocol/pod-layout.ts';
import { REPLICATION_PATH } from '../protocol/replication.ts';
import type { Supervised } from './departure.ts';

/** Answers the kubelet's readiness probe, and shows the observation, the positions and the metrics, which hold no secret. */
export function createStatusServer(member: Supervised, readMetrics: () => Promise<string>): Server {
  const scrape = scrapeHandler(readMetrics);
  return createServer((request, response) => {
    const { current } = member.feed;
    const show = (body: object): unknown =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(`${JSON.stringify(body)}\n`);
    if (request.url === READY_PATH) response.writeHead(current.ready && !isWithdrawn(current) ? 200 : 503).end();
    else if (request.url === '/observation') show(current);
    else if (request.url === REPLICATION_PATH) show(member.replication());
    else if (request.url === METRICS_PATH) scrape(response);
    else response.writeHead(404).end();
  });
}
