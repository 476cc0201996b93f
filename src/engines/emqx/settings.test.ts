import { expect, test } from 'vitest';
import { complaintInLog, complaintOfApi } from './complaint.ts';
import { paceOf } from './evacuation.ts';
import { NodeNames, podNetwork } from './names.ts';
import { settingsOf, withDefaults } from './settings.ts';

const document = (text, key = 'a.conf') => ({ secret: 'mine', key, text });

test('of the root cluster, only the links are live', () => {
  expect(settingsOf([document('cluster { autoclean = 1h, links = [] }')])).toEqual({
    startup: { cluster: { autoclean: '1h' } },
    live: { cluster: { links: [] } },
  });
});

test('later documents beat earlier ones, and parameters beat them all', () => {
  const documents = [document('mqtt { a = 1, b = 1, c = 1 }'), document('mqtt { b = 2, c = 2 }')];
  const { live } = settingsOf(documents, { 'mqtt.c': '3', 'evacuation.wait_takeover': '3' });
  expect(live).toEqual({ mqtt: { a: 1, b: 2, c: 3 } });
});

test('a key that is no document is refused by name', () => {
  expect(() => settingsOf([document('', 'tls.crt')])).toThrow('key tls.crt of Secret mine: name it *.conf');
});

test("the application's authenticator comes first, and cannot be turned off", () => {
  const builtIn = { mechanism: 'password_based', backend: 'built_in_database' };
  const { authentication } = withDefaults(
    { authentication: [{ mechanism: 'jwt' }, { ...builtIn, enable: false }] },
    { keyringDirectory: '/keys' },
  );
  expect(authentication).toEqual([{ ...builtIn, enable: true, user_id_type: 'username' }, { mechanism: 'jwt' }]);
});

test('a wait of 0 is sent', () => {
  expect(paceOf({ 'evacuation.wait_takeover': '0' })).toMatchObject({ wait_takeover: '0s', wait_health_check: '0s' });
});

test('a complaint quotes no secret and no time', () => {
  const about = { connectors: { db: { password: 'hunter"2' } } };
  const errors = 'Try:\n```\nother = 1```\nRoot key: connectors\nReason: {bad,<<"hunter\\"2">>}\n';
  expect(complaintOfApi(JSON.stringify({ errors }), about)).toBe('Root key: connectors Reason: {bad,<<"******">>}');
  const log =
    '[error] failed_to_check_schema\n2026-01-01T00:00:00.1+00:00 [error] #{path => "a"}\nERROR: call_hocon_failed';
  expect(complaintInLog(log, about)).toBe('#{path => "a"}');
});

test("a node is a core of this cluster only by its whole name, under the pod's cluster domain", () => {
  const names = new NodeNames(
    'b-members.ns.svc',
    podNetwork('search ns.svc.example.org svc.example.org example.org\n'),
  );
  const nodes = ['emqx@b-1.b-members.ns.svc.example.org', 'emqx@b-1.b-members.ns.svc.example.org.net', 'emqx@10.0.0.1'];
  expect(nodes.map((node) => names.coreIn(node))).toEqual(['b-1', undefined, undefined]);
});
