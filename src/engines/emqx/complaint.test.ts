import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { Api } from './api.ts';
import { complaintInLog, complaintOfApi } from './complaint.ts';
import { setPassword } from './login.ts';
import { API_PORT } from './names.ts';

const { signal } = new AbortController();
const about = { connectors: { db: { dsn: 'pg://joe:hunter2@db', pin: 731, headers: { 'x-auth': 'a"b' } } } };

test.each([
  ['a value under any key', '{bad,pg://joe:hunter2@db}', '{bad,******}'],
  ['a part of one', 'no login with hunter2', 'no login with ******'],
  ['a short one, as a word', '{pin,731} in 17310', '{pin,******} in 17310'],
  ['an escaped one', String.raw`{bad,"a\"b"}`, '{bad,"******"}'],
  ['one that is cut short', '{bad,<<"pg://joe:hun"...>>}', '{bad,<<"******">>}'],
  ['one as bytes', '{bad,<<104,117,195>>}', '{bad,<<"******">>}'],
])('a complaint does not quote %s', (_, errors, complaint) => {
  expect(complaintOfApi(JSON.stringify({ errors }), about)).toBe(complaint);
});

test('a complaint from the log quotes only keys, since a replicant never sees the Secrets of its cores', () => {
  const log = '[error] #{path => "connectors.db",value => "unseen",reason => {bad,<<"unseen">>}}';
  expect(complaintInLog(log, {})).toBe('#{path => "connectors.db",value => "******",reason => {bad,<<"******">>}}');
});

async function apiThatAnswers(status, code) {
  const host = `127.${1 + (process.pid % 250)}.0.1`;
  const server = createServer((_, response) =>
    response.writeHead(status).end(JSON.stringify({ code, message: 'cannot take hunter2' })),
  );
  await once(server.listen(API_PORT, host), 'listening');
  const api = new Api(host, 'baton:key');
  onTestFinished(async () => {
    api.close();
    await once(server.close(), 'close');
  });
  return api;
}

test.each([
  [500, 'INTERNAL_ERROR', (api) => api.replaceConfiguration('a = hunter2', signal)],
  [409, 'CONFLICT', (api) => api.replaceConfiguration('a = hunter2', signal)],
  [400, 'BAD_REQUEST', (api) => setPassword(api, 'hunter2', signal)],
  [500, 'INTERNAL_ERROR', (api) => api.send('POST', '/load_rebalance/a/stop', {}, signal)],
])('an answer %i that may quote a secret is given by its code', async (status, code, call) => {
  await expect(call(await apiThatAnswers(status, code))).rejects.toHaveProperty(
    'message',
    `EMQX answered ${status}: ${code}`,
  );
});
