import type { LogFields, Logger } from '../base/logger.ts';

/** Lines in the operator's format, without a logging library in every pod. */
export function logTo(stream: NodeJS.WritableStream): Logger {
  const writer =
    (level: string) =>
    (fields: LogFields, msg: string): void => {
      const time = new Date().toISOString();
      stream.write(`${JSON.stringify({ level, time, source: 'baton-agent', ...fields, msg })}\n`);
    };
  return { debug: () => {}, info: writer('info'), warn: writer('warn'), error: writer('error') };
}

export const agentLog = logTo(process.stdout);
