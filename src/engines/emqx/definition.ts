import type { Engine } from '../../api/engine.ts';
import { API_VERSION } from '../../api/schema.ts';
import { clusterCatalogue, nodeCatalogue } from './catalogue.ts';
import { APPLICATION, MQTT_PORT } from './names.ts';

/** The image's entry point only makes a node name up, which the driver does itself. */
const node = { command: ['/opt/emqx/bin/emqx'], port: MQTT_PORT, user: 1000 };

export const emqxEngine: Engine = {
  apiVersion: API_VERSION,
  kind: 'Engine',
  metadata: { name: 'emqx' },
  spec: {
    defaultVersion: '6.2',
    versions: ['6.2.1', '6.2.2'].map((version) => ({ version, image: `docker.io/emqx/emqx:${version}` })),
    components: {
      core: {
        driver: 'emqx',
        ...node,
        application: { type: 'mqtt', scheme: 'mqtt', username: APPLICATION },
        parameters: { ...nodeCatalogue, ...clusterCatalogue },
      },
      replicant: { driver: 'emqx-replicant', dependsOn: 'core', ...node, parameters: nodeCatalogue },
    },
  },
};
