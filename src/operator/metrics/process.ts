import type { Registry } from 'prom-client';
import { collectDefaultMetrics } from 'prom-client';

/** Sampling the event loop wakes an idle operator, by default 100 times a second. */
const LAG_STEP_MS = 100;

export function meterProcess(register: Registry): void {
  collectDefaultMetrics({ register, eventLoopMonitoringPrecision: LAG_STEP_MS });
  // These are gauges with a counter's name, or repeat one that is.
  for (const { name } of register.getMetricsAsArray())
    if (name.startsWith('nodejs_active_')) register.removeSingleMetric(name);
}
