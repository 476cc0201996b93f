import { readFileSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import { once } from 'node:events';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { clusters } from '../../src/api/cluster.ts';
import { openApi } from '../../src/cli/api.ts';
import { loadProfile } from '../../src/cli/kubeconfig/load.ts';
import { proxyFromEnvironment } from '../../src/cli/kubeconfig/proxy.ts';
import { base64, kubeconfig, listen, MockApi, scratch, selfSigned } from './mock-api.ts';

let mock, folder, write;

beforeEach(async () => {
  mock = await MockApi.start();
  ({ folder, write } = scratch());
  vi.stubEnv('HOME', folder);
  for (const name of ['KUBECONFIG', 'KUBERNETES_SERVICE_HOST', 'HTTPS_PROXY', 'https_proxy']) vi.stubEnv(name, '');
});
afterEach(() => vi.unstubAllEnvs());

/** Gives the request that reached the server. */
async function call(config, flags = {}) {
  const { client } = await openApi({ kubeconfig: write('kube/config', config), ...flags });
  await client.list(clusters);
  return mock.requests.at(-1);
}

const plugin = (status, more = {}) => {
  const script = `#!/bin/sh\nprintf '%s %s %s\\n' "$1" "$GIVEN" "$KUBERNETES_EXEC_INFO" >> ${folder}/calls\nprintf %s '${JSON.stringify({ status })}'`;
  write('kube/bin/login', script);
  const env = [{ name: 'GIVEN', value: 'env' }];
  return {
    exec: { apiVersion: 'client.authentication.k8s.io/v1', command: './bin/login', args: ['arg'], env, ...more },
  };
};
const pluginCalls = () => readFileSync(join(folder, 'calls'), 'utf8').trim().split('\n');

describe('credentials', () => {
  test.each([
    [{ token: 'abc' }, 'Bearer abc'],
    [{ username: 'ann', password: 'pw' }, `Basic ${base64('ann:pw')}`],
    [{}, undefined],
  ])('%j', async (user, authorization) => {
    expect((await call(kubeconfig(mock.cluster, user))).headers.authorization).toBe(authorization);
  });

  test('a token file is relative to the kubeconfig, and is read again when it changes', async () => {
    const path = write('kube/token', 'one\n');
    const { client } = await openApi({
      kubeconfig: write('kube/config', kubeconfig(mock.cluster, { tokenFile: 'token' })),
    });
    await client.list(clusters);
    writeFileSync(path, 'two');
    await client.list(clusters);
    expect(mock.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer one', 'Bearer two']);
  });

  test('a client certificate, inline, in files or from a plugin', async () => {
    const { cert, key } = await selfSigned('ann');
    write('ann.crt', cert);
    write('ann.key', key);
    for (const user of [
      { 'client-certificate-data': base64(cert), 'client-key-data': base64(key) },
      { 'client-certificate': '../ann.crt', 'client-key': '../ann.key' },
      plugin({ clientCertificateData: cert, clientKeyData: key }),
    ])
      expect((await call(kubeconfig(mock.cluster, user))).client).toBe('ann');
  });

  test('a plugin gets its arguments, its environment and the cluster, and runs once while its token lasts', async () => {
    const user = plugin({ token: 'fresh' }, { provideClusterInfo: true, interactiveMode: 'Never' });
    expect((await call(kubeconfig(mock.cluster, user))).headers.authorization).toBe('Bearer fresh');
    const [only, ...others] = pluginCalls();
    expect(others).toEqual([]);
    expect(JSON.parse(only.replace('arg env ', '')).spec).toEqual({ interactive: false, cluster: mock.cluster });
  });

  test('a plugin runs again once its token has expired', async () => {
    await call(kubeconfig(mock.cluster, plugin({ token: 'old', expirationTimestamp: '2001-01-01T00:00:00Z' })));
    expect(pluginCalls()).toHaveLength(2);
  });

  test('kubectl renews an expired OIDC token in the kubeconfig', async () => {
    const jwt = (exp) => `h.${Buffer.from(JSON.stringify({ exp })).toString('base64url')}.s`;
    const withToken = (token) =>
      kubeconfig(mock.cluster, { 'auth-provider': { name: 'oidc', config: { 'id-token': token } } });
    write('bin/kubectl', `#!/bin/sh\ncp ${write('renewed', withToken(jwt(2 ** 33)))} "\${1#--kubeconfig=}"`);
    vi.stubEnv('PATH', `${folder}/bin:${process.env.PATH}`);
    expect((await call(withToken(jwt(1)))).headers.authorization).toBe(`Bearer ${jwt(2 ** 33)}`);
  });

  test('impersonation comes from the user, or else from the flags', async () => {
    const config = kubeconfig(mock.cluster, { token: 't', as: 'ann', 'as-groups': ['a', 'b'] });
    expect((await call(config)).headers).toMatchObject({ 'impersonate-user': 'ann', 'impersonate-group': 'a, b' });
    expect((await call(config, { as: 'bob' })).headers['impersonate-user']).toBe('bob');
  });

  test('none is sent without TLS', async () => {
    const seen = [];
    const port = await listen(
      createHttpServer((request, response) => {
        seen.push(request.headers.authorization);
        response.end('{"metadata":{}}');
      }),
    );
    await call(kubeconfig({ server: `http://127.0.0.1:${port}` }, { token: 'secret' }));
    expect(seen).toEqual([undefined]);
  });
});

describe('the server', () => {
  test('may have a path, and an authority in a file', async () => {
    write('kube/ca.crt', mock.ca);
    const { url } = await call(
      kubeconfig({ server: `${mock.cluster.server}/k8s/c-1/`, 'certificate-authority': 'ca.crt' }),
    );
    expect(url).toMatch(/^\/k8s\/c-1\/apis\/baton.dev\//);
  });

  test('is checked against tls-server-name', async () => {
    await call(kubeconfig({ ...mock.cluster, 'tls-server-name': 'api.test' }));
    await expect(call(kubeconfig({ ...mock.cluster, 'tls-server-name': 'other.test' }))).rejects.toThrow(/altnames/);
  });

  test('is refused without a known authority, unless verification is off', async () => {
    const { server } = mock.cluster;
    await expect(call(kubeconfig({ server }, { token: 't' }))).rejects.toThrow(/cannot reach .*self-signed/);
    expect(mock.requests).toEqual([]);
    await call(kubeconfig({ server, 'insecure-skip-tls-verify': true }));
    expect(mock.requests).toHaveLength(1);
  });

  const tunnel = (socket) => pipeline(socket, connect(mock.port, '127.0.0.1'), socket, () => {});

  test('is reached through an HTTP proxy', async () => {
    const asked = [];
    const proxy = createHttpServer().on('connect', ({ url }, socket) => {
      asked.push(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      tunnel(socket);
    });
    await call(kubeconfig({ ...mock.cluster, 'proxy-url': `http://127.0.0.1:${await listen(proxy)}` }));
    expect(asked).toEqual([`127.0.0.1:${mock.port}`]);
    expect(mock.requests).toHaveLength(1);
  });

  test('is reached through a SOCKS proxy', async () => {
    const ports = [];
    const greet = async (socket) => {
      await once(socket, 'data');
      socket.write(Buffer.from([5, 0]));
      const [request] = await once(socket, 'data');
      ports.push(request.readUInt16BE(request.length - 2));
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      tunnel(socket);
    };
    const port = await listen(createServer((socket) => void greet(socket)));
    await call(kubeconfig({ ...mock.cluster, 'proxy-url': `socks5://127.0.0.1:${port}` }));
    expect(ports).toEqual([mock.port]);
    expect(mock.requests).toHaveLength(1);
  });

  test.each([
    ['api.example.com', '', true],
    ['localhost', '', false],
    ['[::1]', '', false],
    ['api.example.com', 'other.com, example.com', false],
    ['api.example.com', 'ample.com', true],
    ['api.example.com', 'example.com:6443', true],
    ['api.example.com', '*', false],
    ['192.0.2.7', '192.0.2.0/24', false],
    ['192.0.2.7', '192.0.3.0/24,192.0.2.0/99', true],
  ])('%s with NO_PROXY "%s" takes HTTPS_PROXY: %s', (host, NO_PROXY, isProxied) => {
    const proxy = proxyFromEnvironment(new URL(`https://${host}`), { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY });
    expect(proxy).toBe(isProxied ? 'http://proxy.test:3128' : undefined);
  });
});

describe('files', () => {
  test('KUBECONFIG merges them: the first word counts, and missing or empty ones are passed over', () => {
    const first = { ...kubeconfig({ server: 'https://first.test' }), users: null };
    const second = kubeconfig({ server: 'https://second.test' }, { tokenFile: 'token' }, { namespace: 'lost' });
    second.contexts.push({ name: 'other', context: { cluster: 'mock', namespace: 'shop' } });
    second['current-context'] = 'other';
    const env = {
      KUBECONFIG: [join(folder, 'missing'), write('empty', ''), write('a', first), '', write('b/c', second)].join(':'),
    };
    expect(loadProfile({}, env)).toMatchObject({
      cluster: { server: 'https://first.test' },
      user: { tokenFile: join(folder, 'b/token') },
      namespace: undefined,
    });
    expect(loadProfile({ context: 'other' }, env).namespace).toBe('shop');
  });

  test.each([
    ['a byte-order mark and CRLF', (yaml) => `\ufeff${yaml.replaceAll('\n', '\r\n')}`],
    ['UTF-16', (yaml) => Buffer.from(`\ufeff${yaml}`, 'utf16le')],
  ])('~/.kube/config may have %s, and the nulls that cloud tools write', (_, save) => {
    const yaml = [
      'current-context: a',
      'contexts: [{name: a, context: {cluster: a, user: a}}]',
      'clusters: [{name: a, cluster: {server: "https://a.test"}}]',
      'users: [{name: a, user: {exec: {apiVersion: v, command: login, args: null, env: null}}}]',
    ].join('\n');
    write('.kube/config', save(yaml));
    expect(loadProfile({}, { HOME: folder }).user.exec).toMatchObject({ command: 'login', args: [], env: [] });
  });

  test('a pod without one uses its service account', () => {
    const tokenFile = write('account/token', 't');
    write('account/namespace', 'jobs\n');
    const env = { HOME: folder, KUBERNETES_SERVICE_HOST: '::1', KUBERNETES_SERVICE_PORT: '443' };
    expect(loadProfile({}, env, join(folder, 'account'))).toMatchObject({
      cluster: { server: 'https://[::1]:443' },
      user: { tokenFile },
      namespace: 'jobs',
    });
  });
});

test.each([
  [() => 'users: [{token: secret\nx', /^the kubeconfig \S+ is not valid YAML, at line \d+$/],
  [() => ({ clusters: 3 }), /is not valid: clusters: /],
  [() => ({ ...kubeconfig(mock.cluster), 'current-context': '' }), /has no current context/],
  [() => ({ ...kubeconfig(mock.cluster), 'current-context': 'mok' }), /has no context "mok". It has mock/],
  [() => kubeconfig({}), /cluster "mock" has no server/],
  [
    () => kubeconfig(mock.cluster, { tokenFile: 'gone' }),
    /cannot read the token file \S+gone: no such file or directory$/,
  ],
  [
    () => kubeconfig(mock.cluster, { 'client-certificate-data': 'AAAA', 'client-key-data': 'AAAA' }),
    /client certificate or key cannot be used/,
  ],
  [
    () => kubeconfig(mock.cluster, plugin({}, { command: './gone', installHint: 'Install it.' })),
    /cannot be run: Install it/,
  ],
  [() => kubeconfig(mock.cluster, plugin({}, { command: 'false' })), /plugin false failed with exit code 1/],
  [() => kubeconfig(mock.cluster, plugin({})), /gave neither a token nor a certificate/],
])('a bad kubeconfig is explained: %#', async (config, message) => {
  await expect(call(config())).rejects.toThrow(message);
  expect(mock.requests).toEqual([]);
});
