import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { state } from '../paths.ts';
import { apiPort, controlPlaneAddress } from './addresses.ts';

/** All are cluster admins. They differ so that the audit log tells who wrote. */
const users = ['admin', 'controllers', 'scheduler', 'dns', 'node', 'provisioner'] as const;
export type User = (typeof users)[number];

export const credentialFiles = {
  /** The API server signs its own certificate at its first start, and puts the authority in the same file. */
  authority: join(state.config, 'apiserver.crt'),
  serviceAccountKey: join(state.config, 'service-accounts.key'),
  tokens: join(state.config, 'tokens.csv'),
};

export interface ApiAccess {
  /** A unix socket that leads to the API server from any network namespace. */
  socketPath: string;
  serverName: string;
  ca: string;
  token: string;
}

export function kubeconfigPath(user: User): string {
  return join(state.config, `${user}.kubeconfig`);
}

export function accessAs(user: User): ApiAccess {
  const rows = readFileSync(credentialFiles.tokens, 'utf8').split('\n');
  const token = rows.map((row) => row.split(',')).find(([, name]) => name === `lab:${user}`)?.[0];
  if (!token) throw new Error(`The lab has no token for ${user}. Run \`npm run lab -- down\`, then \`up\`.`);
  const ca = readFileSync(credentialFiles.authority, 'utf8');
  return { socketPath: state.apiSocket, serverName: 'kubernetes.default.svc', ca, token };
}

export function ensureCredentials(): void {
  if (existsSync(credentialFiles.tokens)) return;
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(credentialFiles.serviceAccountKey, privateKey.export({ type: 'sec1', format: 'pem' }));
  const tokens = users.map((user) => ({ user, token: randomBytes(24).toString('hex') }));
  for (const { user, token } of tokens) writeFileSync(kubeconfigPath(user), kubeconfig(token), { mode: 0o600 });
  const rows = tokens.map(({ user, token }) => `${token},lab:${user},lab:${user},system:masters\n`);
  writeFileSync(credentialFiles.tokens, rows.join(''));
}

function kubeconfig(token: string): string {
  const server = `https://${controlPlaneAddress}:${apiPort}`;
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'lab', cluster: { server, 'certificate-authority': credentialFiles.authority } }],
    users: [{ name: 'lab', user: { token } }],
    contexts: [{ name: 'lab', context: { cluster: 'lab', user: 'lab' } }],
    'current-context': 'lab',
  });
}
