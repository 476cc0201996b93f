import type { Engine } from '../api/engine.ts';
import { emqxEngine } from './emqx/definition.ts';
import { etcdEngine } from './etcd/definition.ts';
import { natsEngine } from './nats/definition.ts';
import { postgresEngine } from './postgres/definition.ts';
import { valkeyEngine } from './valkey/definition.ts';

/** What the chart installs. The CLI holds this list too, so it imports no driver. */
export const builtInEngines: Engine[] = [emqxEngine, etcdEngine, natsEngine, postgresEngine, valkeyEngine];
