import { once } from 'node:events';
import { spawn } from 'node:child_process';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { waitFor } from '../../../src/check/waiting.ts';
import { issueCertificate } from '../../../src/operator/certificates.ts';
import { inLab, up } from '../../../tools/lab/lab.ts';
import { baton, kubectl } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { operatorWritesFromNow, podsCreated } from '../audit-log.ts';
import { enforceRestricted, helm, upgradeChart } from '../security.ts';

const apply = (object) => kubectl(['apply', '-f', '-'], JSON.stringify(object));

beforeAll(enforceRestricted);
afterAll(() => up());

/** A webhook that does what service meshes, mirrors, LimitRanges and OpenShift do. */
async function startAdmission() {
  const term = { from: Date.now(), until: Date.now() + 3_600_000 };
  const signer = await issueCertificate({ name: 'admission', ...term });
  const { certificate: cert, key } = await issueCertificate({
    name: 'localhost',
    hosts: ['localhost'],
    signer,
    ...term,
  });
  const { file, args, env } = inLab([process.execPath, 'test/e2e/long/admission/webhook.mjs']);
  const server = spawn(file, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  server.stdin.end(JSON.stringify({ cert, key }));
  const [port] = await once(server.stdout, 'data');
  const webhook = {
    name: 'pods.example.com',
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: { url: `https://localhost:${Number(port)}`, caBundle: btoa(signer.certificate) },
    objectSelector: { matchLabels: { 'baton.dev/cluster': 'admitted' } },
    rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
  };
  await apply({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'MutatingWebhookConfiguration',
    metadata: { name: 'pods' },
    webhooks: [webhook],
  });
  onTestFinished(() => kubectl(['delete', 'mutatingwebhookconfiguration/pods']).finally(() => server.kill()));
}

test('pods that get a sidecar, resources, another image and a uid are made once, and restart once when asked', async () => {
  await startAdmission();
  await upgradeChart(['--no-hooks', '--set', 'assignedUsers=true,registry=baton.local/mirror,pullSecrets={login}']);
  const database = new Database('admitted');
  const writes = operatorWritesFromNow();
  await database.create();
  onTestFinished(() => database.removeWithData());
  await database.untilConverged();
  expect((await database.pods())[0].spec).toMatchObject({
    securityContext: { runAsUser: 1_000_650_000 },
    imagePullSecrets: [{ name: 'login' }],
    containers: [
      { image: 'docker.io/library/postgres:15.20-bookworm', resources: { requests: { cpu: '10m' } } },
      { name: 'proxy' },
    ],
  });
  await database.startWriter();
  await baton(['restart', 'admitted']);
  await database.untilConverged();
  expect([podsCreated(writes()).length, (await database.audit()).lost]).toEqual([6, []]);
});

test('two operators share the namespaces, and one that is deleted holds up no other', async () => {
  await up();
  const namespaces = ['east', 'west', 'gone', 'second'];
  for (const name of namespaces) await kubectl(['create', 'namespace', name]);
  onTestFinished(() =>
    helm('uninstall', 'baton', '-n', 'second').finally(() =>
      kubectl(['delete', 'namespace', ...namespaces, '--ignore-not-found']),
    ),
  );
  const values = await helm('get', 'values', 'baton', '-n', 'baton-system', '-o', 'json');
  await upgradeChart(['--no-hooks', '--set', 'watchNamespaces={east}']);
  for (const name of ['east', 'west'])
    await baton(['create', 'shop', '-n', name, '--engine', 'valkey', '--replicas', '1', '--no-wait']);
  const phaseIn = (name) => kubectl(['get', 'bcl/shop', '-n', name, '-o', 'jsonpath={.status.phase}']);
  await waitFor('the first to run', async () => (await phaseIn('east')) === 'Running', { everyMs: 500 });
  expect(await phaseIn('west')).toBe('');
  await expect(
    kubectl(['get', 'secrets', '-n', 'west', '--as=system:serviceaccount:baton-system:baton-operator']),
  ).rejects.toThrow('Forbidden');

  await helm(
    'install',
    'baton',
    'charts/baton',
    '-n',
    'second',
    '--set-json',
    values,
    '--set',
    'shared=false,replicas=0,watchNamespaces={gone,west}',
  );
  await kubectl(['delete', 'namespace', 'gone']);
  await kubectl(['scale', 'deployment/baton-operator', '-n', 'second', '--replicas=1']);
  await waitFor('the second to run', async () => (await phaseIn('west')) === 'Running', { everyMs: 500 });
});
