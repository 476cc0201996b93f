import type { Server } from 'node:http';
import { createServer } from 'node:http';
import { READY_PATH } from '../protocol/pod-layout.ts';
import type { ObservationFeed } from './observation-feed.ts';

/** Answers the kubelet's readiness probe, and shows the observation, which holds no secret. */
export function createStatusServer(feed: ObservationFeed): Server {
  return createServer((request, response) => {
    const { current } = feed;
    if (request.url === READY_PATH) response.writeHead(current.ready ? 200 : 503).end();
    else if (request.url !== '/observation') response.writeHead(404).end();
    else response.writeHead(200, { 'content-type': 'application/json' }).end(`${JSON.stringify(current)}\n`);
  });
}
