import { randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import { hostname } from 'node:os';
import { parseArgs } from 'node:util';
import { pino } from 'pino';
import { sleep, systemClock } from '../base/clock.ts';
import { messageOf } from '../base/logger.ts';
import { HttpsTransport, inClusterAccess } from '../kube/https-transport.ts';
import { CONTROL_PORT } from '../protocol/pod-layout.ts';
import { issueKeyring } from './certificates.ts';
import { runOperator } from './operator.ts';
import { tlsDial } from './tls-dial.ts';

const HEALTH_PORT = 8081;
/** Time to release the Lease, if the API server answers. */
const SHUTDOWN_MS = 3000;

const log = pino({
  base: undefined,
  timestamp: pino.stdTimeFunctions.isoTime,
  formatters: { level: (level) => ({ level }) },
});

async function main(): Promise<void> {
  const options = { namespace: { type: 'string' }, 'agent-image': { type: 'string' } } as const;
  const { namespace, 'agent-image': agentImage } = parseArgs({ options }).values;
  if (!namespace || !agentImage) throw new Error('usage: operator --namespace NAME --agent-image IMAGE');

  let isSynced = false;
  createServer(({ url }, response) => response.writeHead(url === '/ready' && !isSynced ? 503 : 200).end()).listen(
    HEALTH_PORT,
  );
  const shutdown = new AbortController();
  const stopped = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  const running = runOperator(
    {
      connect: () => new HttpsTransport(inClusterAccess()),
      dial: tlsDial(CONTROL_PORT, log),
      issueKeyring,
      newPassword: () => randomBytes(24).toString('base64url'),
      clock: systemClock,
      random: Math.random,
      log,
      identity: hostname(),
      namespace,
      agentImage,
      onSynced: () => (isSynced = true),
    },
    shutdown.signal,
  );
  await Promise.race([running, stopped]);
  shutdown.abort();
  await Promise.race([running, sleep(systemClock, SHUTDOWN_MS)]);
}

main().then(
  () => process.exit(0),
  (error: unknown) => {
    log.error({ error: messageOf(error) }, 'the operator cannot run');
    process.exit(1);
  },
);
