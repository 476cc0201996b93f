import type { Server } from 'node:http';
import { createServer } from 'node:http';
import { METRICS_PATH, scrapeHandler } from '../base/scrapes.ts';
import type { Meter } from './metrics/meter.ts';

/** Answers the kubelet's probes, and Prometheus. */
export function createStatusServer(meter: Meter, isReady: () => boolean): Server {
  const scrape = scrapeHandler(() => meter.page());
  return createServer(({ url }, response) => {
    if (url === METRICS_PATH) scrape(response);
    else response.writeHead(url === '/ready' && !isReady() ? 503 : 200).end();
  });
}
