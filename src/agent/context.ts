import { z } from 'zod';
import { tlsMode } from '../api/tls.ts';
import type { Logger } from '../base/logger.ts';
import { ENV, POD_DIRECTORIES } from '../protocol/pod-layout.ts';
import type { DriverContext } from './driver.ts';

export function env(name: string): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(`${name} is not set: the agent runs only in a pod that Baton made`);
  return value;
}

export function contextOf(command: string[], log: Logger): DriverContext {
  return {
    member: env(ENV.member),
    domain: env(ENV.domain),
    parentDomain: process.env[ENV.parentDomain],
    address: process.env[ENV.address],
    command,
    port: Number(env(ENV.port)),
    tlsMode: tlsMode.parse(env(ENV.tlsMode)),
    dataDirectory: env(ENV.dataDirectory),
    isAdopted: process.env[ENV.adopted] !== undefined,
    ...POD_DIRECTORIES,
    startupParameters: z.record(z.string(), z.string()).parse(JSON.parse(env(ENV.startupParameters))),
    log,
  };
}
