import type { LogFields, Logger } from '../base/logger.ts';

const writer =
  (level: string) =>
  (fields: LogFields, msg: string): void => {
    const time = new Date().toISOString();
    process.stdout.write(`${JSON.stringify({ level, time, source: 'baton-agent', ...fields, msg })}\n`);
  };

/** Lines in the operator's format, without a logging library in every pod. */
export const agentLog: Logger = { debug: () => {}, info: writer('info'), warn: writer('warn'), error: writer('error') };
