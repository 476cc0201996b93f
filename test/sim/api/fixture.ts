import type { LogFields, Logger } from '../../../src/base/logger.ts';
import type { Random } from '../../../src/base/random.ts';
import { Client } from '../../../src/kube/client.ts';
import type { ObjectMeta, Pod } from '../../../src/kube/objects.ts';
import type { Connection } from './connection.ts';
import { ApiModel } from './model.ts';
import { seededRandom, VirtualClock } from '../virtual-clock.ts';

export interface LogLine extends LogFields {
  level: keyof Logger;
  message: string;
}

export interface Fixture {
  clock: VirtualClock;
  random: Random;
  api: ApiModel;
  connection: Connection;
  client: Client;
  log: Logger;
  logged: LogLine[];
}

/** A client of an empty API server, on a virtual clock. */
export function fixture(seed = 1): Fixture {
  const clock = new VirtualClock();
  const api = new ApiModel(clock);
  const connection = api.connect('client');
  const client = new Client({ transport: connection, clock, timeoutMs: 10_000 });
  const logged: LogLine[] = [];
  const at =
    (level: keyof Logger): Logger['info'] =>
    (fields, message) =>
      void logged.push({ ...fields, level, message });
  const log = { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
  return { clock, random: seededRandom(seed), api, connection, client, log, logged };
}

export function podNamed(name: string, metadata: Partial<ObjectMeta> = {}): Pod {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace: 'ns', ...metadata },
    spec: { containers: [{ name: 'main', image: 'db:1' }] },
  };
}
