import { traitsOf } from '../api/drivers.ts';
import { NOT_FROM_GIT } from '../api/gitops.ts';
import { ANNOTATION, applicationSecretName, LABEL, memberSetName, serviceHost } from '../api/names.ts';
import { clientPortsOf } from '../api/tls.ts';
import { encodeFields, fieldOf, SECRET_FORMAT } from '../control/secrets.ts';
import type { Secret } from '../kube/objects.ts';
import { KEYRING_FILE } from '../protocol/pod-layout.ts';
import type { Component } from './component.ts';
import { entryNameOf, labelsOf } from './component.ts';

/** These go when TLS is turned off. */
export const TLS_FIELDS = ['ca.crt', 'tls-port'];

export function applicationOf({
  cluster,
  runtime,
}: Pick<Component, 'cluster' | 'runtime'>): NonNullable<Component['runtime']['application']> {
  const { engine } = cluster.spec;
  return runtime.application ?? { type: engine, scheme: engine, username: 'app' };
}

/** It has no owner reference: it outlives the Cluster, as the data that its password opens does. */
export function renderApplicationSecret(component: Component, password: string, keyring?: Secret): Secret {
  const { metadata, spec } = component.cluster;
  const { namespace = '' } = metadata;
  const { type, scheme, username, database } = applicationOf(component);
  const { tls } = traitsOf(component.runtime);
  const { plain, secure } = clientPortsOf(tls, component.runtime.port, spec.tls?.mode);
  const required = plain === undefined ? tls : undefined;
  const host = serviceHost(entryNameOf(component), namespace);
  const port = String(plain ?? secure);
  const login = `${encodeURIComponent(username)}:${encodeURIComponent(password)}`;
  const path = database === undefined ? '' : `/${encodeURIComponent(database)}`;
  const authority = secure === undefined ? undefined : fieldOf(keyring, KEYRING_FILE.servingAuthority);
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: {
      name: applicationSecretName(entryNameOf(component)),
      namespace,
      labels: { ...labelsOf(component), [LABEL.memberSet]: memberSetName(metadata.name, component.name) },
      annotations: { ...NOT_FROM_GIT, [ANNOTATION.format]: SECRET_FORMAT },
    },
    data: encodeFields({
      type,
      username,
      password,
      host,
      port,
      uri: `${required?.scheme ?? scheme}://${login}@${host}:${port}${path}${required?.query ? `?${required.query}` : ''}`,
      ...(database !== undefined && { database }),
      ...(secure !== undefined && { 'tls-port': String(secure) }),
      ...(authority !== undefined && { 'ca.crt': authority }),
    }),
  };
}
