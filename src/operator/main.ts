import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { pino } from 'pino';
import { OPERATOR_PORT } from '../api/names.ts';
import { sleep, systemClock } from '../base/clock.ts';
import { messageOf } from '../base/logger.ts';
import { Client } from '../kube/client.ts';
import { HttpsTransport, inClusterAccess } from '../kube/https-transport.ts';
import { CONTROL_PORT } from '../protocol/pod-layout.ts';
import { issueCertificate } from './certificates.ts';
import { parseFlags } from './flags.ts';
import { Meter } from './metrics/meter.ts';
import { meterProcess } from './metrics/process.ts';
import { runOperator } from './operator.ts';
import { createStatusServer } from './status-server.ts';
import { tlsDial } from './tls-dial.ts';

/** Time to release the Lease, if the API server answers. */
const SHUTDOWN_MS = 3000;

const log = pino({
  base: undefined,
  timestamp: pino.stdTimeFunctions.isoTime,
  formatters: { level: (level) => ({ level }) },
});

const newPassword = (): string => randomBytes(24).toString('base64url');

/** Helm never upgrades a chart's CRDs, so a hook does. */
async function applyCrds(): Promise<void> {
  const client = new Client({
    transport: new HttpsTransport(inClusterAccess()),
    clock: systemClock,
    timeoutMs: 60_000,
  });
  await (await import('../install/crds.ts')).applyCrds(client);
  log.info({}, 'the CRDs are up to date');
}

async function main(): Promise<void> {
  const args = process.argv.slice(2);
  if (args[0] === 'apply-crds') return applyCrds();
  const { certificates, ...flags } = parseFlags(args);

  let isSynced = false;
  const meter = new Meter(systemClock, log);
  meterProcess(meter.registry);
  createStatusServer(meter, () => isSynced).listen(OPERATOR_PORT);
  const shutdown = new AbortController();
  const stopped = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  const running = runOperator(
    {
      connect: () => meter.counting(new HttpsTransport(inClusterAccess())),
      dial: tlsDial(CONTROL_PORT, log),
      issuer: { ...certificates, issue: issueCertificate, newSecret: newPassword },
      newPassword,
      clock: systemClock,
      random: Math.random,
      log,
      meter,
      identity: hostname(),
      ...flags,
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
