import type { Engine } from '../../api/engine.ts';
import { API_VERSION } from '../../api/schema.ts';
import { PATH, withPasswordIn } from '../../protocol/pod-layout.ts';
import { catalogue } from './catalogue.ts';
import { APPLICATION, PORT, RUN_FILE } from './names.ts';

export const valkeyEngine: Engine = {
  apiVersion: API_VERSION,
  kind: 'Engine',
  metadata: { name: 'valkey' },
  spec: {
    defaultVersion: '9',
    versions: [
      { version: '9.0.3', image: 'docker.io/valkey/valkey:9.0.3' },
      { version: '9.1.0', image: 'docker.io/valkey/valkey:9.1.0' },
    ],
    components: {
      valkey: {
        driver: 'valkey',
        command: ['valkey-server'],
        // So that `kubectl exec POD -- valkey-cli` finds the agent's wrapper first.
        env: [{ name: 'PATH', value: `${PATH.run}/${RUN_FILE.programs}:/usr/local/bin:/usr/bin:/bin` }],
        port: PORT,
        user: 999,
        // Every client knows this scheme, and few know valkey://.
        application: { type: 'redis', scheme: 'redis', username: APPLICATION },
        // By its path, since the wrapper logs in as the administrator. The socket is there in every TLS mode.
        client: [
          ...withPasswordIn('VALKEYCLI_AUTH'),
          '/usr/local/bin/valkey-cli',
          '-s',
          `${PATH.run}/${RUN_FILE.socket}`,
        ],
        parameters: catalogue,
      },
    },
  },
};
