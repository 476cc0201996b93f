import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { Folder } from './folder.ts';

const keys = { accessKeyId: 'id', secretAccessKey: 'key' };

afterEach(() => vi.unstubAllEnvs());

async function serve(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => answer(response, requests.push({ headers: request.headers, body })));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, endpoint: `http://127.0.0.1:${server.address().port}` };
}

test('a download that breaks off goes on from where it was (mock server)', async () => {
  const { requests, endpoint } = await serve((response, count) =>
    count === 1
      ? response.writeHead(200, { 'content-length': 6 }).write('abc', () => setTimeout(() => response.destroy(), 50))
      : response.writeHead(206).end('abcdef'.slice(Number(/\d+/.exec(requests.at(-1).headers.range)))),
  );
  expect(await text(Folder.at({ s3: { endpoint, bucket: 'b' }, keys }).stream('f'))).toBe('abcdef');
});

test('a server without conditional writes is written to all the same, with the KMS key (mock server)', async () => {
  const { requests, endpoint } = await serve((response, count) => response.writeHead(count === 1 ? 501 : 200).end());
  const s3 = { endpoint, bucket: 'b', encryption: { type: 'aws:kms', kmsKeyId: 'k1' } };
  expect(await Folder.at({ s3, keys }).create('f', Buffer.from('x'))).toBe(true);
  const sent = requests.map(({ headers }) => [
    headers['if-none-match'],
    headers['x-amz-server-side-encryption-aws-kms-key-id'],
  ]);
  expect(sent).toEqual([
    ['*', 'k1'],
    [undefined, 'k1'],
  ]);
});

test("without keys it trades the pod's token for some (mock token service)", async () => {
  const credentials =
    '<AccessKeyId>LENT</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken><Expiration>2100-01-01T00:00:00Z</Expiration>';
  const result = `<AssumeRoleWithWebIdentityResult><Credentials>${credentials}</Credentials></AssumeRoleWithWebIdentityResult>`;
  const service = await serve((response) =>
    response.end(`<AssumeRoleWithWebIdentityResponse>${result}</AssumeRoleWithWebIdentityResponse>`),
  );
  const { requests, endpoint } = await serve((response) => response.end());
  const token = join(mkdtempSync(join(tmpdir(), 'baton-token-')), 'token');
  writeFileSync(token, 'of-the-pod');
  vi.stubEnv('AWS_WEB_IDENTITY_TOKEN_FILE', token)
    .stubEnv('AWS_ROLE_ARN', 'arn:aws:iam::1:role/r')
    .stubEnv('AWS_ENDPOINT_URL_STS', service.endpoint);
  await Folder.at({ s3: { endpoint, bucket: 'b' } }).create('f', Buffer.from('x'));
  expect(service.requests[0].body).toContain('WebIdentityToken=of-the-pod');
  expect(requests[0].headers.authorization).toContain('Credential=LENT/');
});

test('with neither keys nor a token it asks nobody', () => {
  vi.stubEnv('AWS_WEB_IDENTITY_TOKEN_FILE', '').stubEnv('AWS_CONTAINER_CREDENTIALS_FULL_URI', '');
  expect(() => Folder.at({ s3: { endpoint: 'http://127.0.0.1:1', bucket: 'b' } })).toThrow('no cloud identity');
});
