import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { MemberSet } from '../../src/api/member-set.ts';
import type { Secret } from '../../src/kube/objects.ts';
import { podFilesOf } from '../../src/members/keyring/contents.ts';
import { renewed } from '../../src/members/keyring/renewal.ts';
import { issueCertificate } from '../../src/operator/certificates.ts';

const DAY_MS = 86_400_000;

export const issuer = {
  issue: issueCertificate,
  newSecret: (): string => crypto.randomUUID(),
  lifetimeMs: 365 * DAY_MS,
  authorityLifetimeMs: 3650 * DAY_MS,
  clusterDomain: 'cluster.local',
};

/** As the operator would make it for that set, whose clients know it by these hosts. */
export function keyringFor(hosts: string[], metadata = { name: 'any', namespace: 'default' }): Promise<Secret> {
  const renewal = { addsSuccessor: false, changesSigner: false, renewsMember: true, serving: hosts };
  return renewed({ metadata } as MemberSet, undefined, renewal, issuer, new Date());
}

export function writeKeyring(directory: string, keyring: Secret): void {
  mkdirSync(directory, { recursive: true });
  for (const [name, text] of Object.entries(podFilesOf(keyring))) writeFileSync(join(directory, name), text);
}
