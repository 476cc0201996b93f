import { ANNOTATION, applicationSecretName, LABEL, memberSetName, serviceHost } from '../api/names.ts';
import { encodeFields, SECRET_FORMAT } from '../control/secrets.ts';
import type { Secret } from '../kube/objects.ts';
import type { Component } from './member-set.ts';
import { entryNameOf, labelsOf } from './member-set.ts';

/** It has no owner reference: it outlives the Cluster, as the data that its password opens does. */
export function renderApplicationSecret(component: Component, password: string): Secret {
  const { name: cluster, namespace = '' } = component.cluster.metadata;
  const { engine } = component.cluster.spec;
  const { port, application = { type: engine, scheme: engine, username: 'app' } } = component.runtime;
  const { type, scheme, username, database } = application;
  const set = memberSetName(cluster, component.name);
  const host = serviceHost(entryNameOf(component), namespace);
  const path = database === undefined ? '' : `/${encodeURIComponent(database)}`;
  const uri = `${scheme}://${encodeURIComponent(username)}:${encodeURIComponent(password)}@${host}:${port}${path}`;
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: {
      name: applicationSecretName(entryNameOf(component)),
      namespace,
      labels: { ...labelsOf(component), [LABEL.memberSet]: set },
      annotations: { [ANNOTATION.format]: SECRET_FORMAT },
    },
    data: encodeFields({
      type,
      username,
      password,
      host,
      port: String(port),
      uri,
      ...(database !== undefined && { database }),
    }),
  };
}
