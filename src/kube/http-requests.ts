/** Each call as the API server takes it over HTTP. */
import { pods } from './kinds.ts';
import type { Kind } from './kinds.ts';
import type { Ref } from './objects.ts';
import type { ApiRequest, WatchRequest } from './transport.ts';

export type PodRequest = Required<Ref> &
  ({ log: Record<string, string | number | boolean | undefined> } | { port: number; path: string });

export interface HttpRequest {
  contentType?: string;
  method: string;
  path: string;
  body?: object;
}

export function toHttp(request: ApiRequest): HttpRequest {
  const collection = collectionPath(request.kind, request.namespace);
  if (request.verb === 'list') {
    const { labelSelector, fieldSelector, limit } = request;
    return {
      method: 'GET',
      path: collection + query({ labelSelector, fieldSelector, limit, continue: request.continue }),
    };
  }
  const { kind, namespace, name } = request;
  if (kind.namespaced && !namespace) throw new Error(`${kind.kind} "${name}" needs a namespace`);
  const path = `${collection}/${segment(name)}${'subresource' in request && request.subresource ? `/${request.subresource}` : ''}`;
  const dryRun = 'dryRun' in request && request.dryRun ? 'All' : undefined;
  switch (request.verb) {
    case 'get':
      return { method: 'GET', path };
    case 'create':
      // Otherwise a misspelt field in something that a user wrote would be dropped without a word.
      return { method: 'POST', path: collection + query({ fieldValidation: 'Strict', dryRun }), body: request.body };
    case 'replace':
      return { method: 'PUT', path: path + query({ dryRun }), body: request.body };
    case 'patch': {
      // A plain merge would replace the whole list of containers.
      const merge = request.subresource === 'resize' ? 'strategic-merge' : 'merge';
      return { method: 'PATCH', path, body: request.body, contentType: `application/${merge}-patch+json` };
    }
    case 'apply': {
      const forced = query({ fieldManager: 'baton', force: true });
      return { method: 'PATCH', path: path + forced, body: request.body, contentType: 'application/apply-patch+yaml' };
    }
    case 'delete': {
      const { uid, resourceVersion, gracePeriodSeconds, orphans } = request;
      const propagationPolicy = orphans ? 'Orphan' : 'Background';
      const options = { preconditions: { uid, resourceVersion }, gracePeriodSeconds, propagationPolicy };
      return { method: 'DELETE', path, body: { apiVersion: 'v1', kind: 'DeleteOptions', ...options } };
    }
    case 'evict': {
      const eviction = { metadata: { name, namespace }, deleteOptions: { preconditions: { uid: request.uid } } };
      return {
        method: 'POST',
        path: `${path}/eviction`,
        body: { apiVersion: 'policy/v1', kind: 'Eviction', ...eviction },
      };
    }
  }
}

export function watchToHttp(request: WatchRequest): HttpRequest {
  const { kind, namespace, labelSelector, fieldSelector, resourceVersion, timeoutSeconds } = request;
  const parameters = {
    watch: true,
    allowWatchBookmarks: true,
    labelSelector,
    fieldSelector,
    resourceVersion,
    timeoutSeconds,
  };
  return { method: 'GET', path: collectionPath(kind, namespace) + query(parameters) };
}

export function podToHttp(request: PodRequest): HttpRequest {
  const pod = `${collectionPath(pods, request.namespace)}/${segment(request.name)}`;
  const rest = 'log' in request ? `/log${query(request.log)}` : `:${request.port}/proxy${request.path}`;
  return { method: 'GET', path: pod + rest };
}

function collectionPath(kind: Kind, namespace: string | undefined): string {
  const group = kind.apiVersion.includes('/') ? 'apis' : 'api';
  const scope = kind.namespaced && namespace !== undefined ? `/namespaces/${segment(namespace)}` : '';
  return `/${group}/${kind.apiVersion}${scope}/${kind.plural}`;
}

/** Such a name would address something else: an empty one turns a delete into that of the whole collection. */
function segment(name: string): string {
  if (!name || /^\.\.?$|[/%]/.test(name)) throw new Error(`"${name}" is not a valid name`);
  return encodeURIComponent(name);
}

function query(parameters: Record<string, string | number | boolean | undefined>): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) if (value !== undefined) search.set(name, String(value));
  return search.size > 0 ? `?${search.toString()}` : '';
}
