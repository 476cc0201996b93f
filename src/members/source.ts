/** The server outside Baton that leads a set's data for now, as its members are told of it. */
import type { Adoption } from '../api/bootstrap.ts';
import { isUnderWay } from '../api/bootstrap.ts';
import { followsSource, THE_SOURCE } from '../api/record.ts';
import { listOf } from '../base/wording.ts';
import { fieldOf, noWatchedSecret } from '../control/secrets.ts';
import type { Source } from '../protocol/source.ts';
import { sslMode } from '../protocol/source.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

export interface Sourcing {
  source?: Source;
  /** Differs whenever that does. */
  version?: string;
  /** Why there is none, although there should be. */
  obstacle?: string;
}

const NO_SOURCE =
  'The members followed a server outside Baton, and nothing names it any more. Put bootstrap.replicate back, or take over with a failover.';

const NO_PLAN =
  "The plan of the adoption was lost with the MemberSet's status. The old leader serves on: put the StatefulSet back, and begin again.";

export const isAskedToTakeOver = ({ requests }: Snapshot): boolean =>
  requests.some(({ switchover }) => switchover?.from === THE_SOURCE);

/** Whether it follows a server that Baton does not stop. */
export const isReplicating = ({ set, record }: Snapshot): boolean =>
  followsSource(record) && !isUnderWay(set.status?.adoption);

export function namedSource(snapshot: Snapshot): Sourcing {
  const name = snapshot.set.spec.bootstrap?.replicate?.secretName;
  if (name === undefined) return { obstacle: snapshot.set.spec.bootstrap?.adopt ? NO_PLAN : NO_SOURCE };
  const refused = (why: string): Sourcing => ({ obstacle: `bootstrap.replicate.secretName: ${why}` });
  const secret = snapshot.watchedSecret(name);
  if (!secret) return refused(noWatchedSecret(name));
  const field = (key: string): string | undefined => fieldOf(secret, key);
  const [host, username, password, authority] = ['host', 'username', 'password', 'ca.crt'].map(field);
  const port = Number(field('port') ?? snapshot.policy.traits.port);
  const mode = sslMode.safeParse(field('sslmode') ?? (authority ? 'verify-full' : 'prefer')).data;
  const wrong = (key: string, wanted: string): Sourcing =>
    refused(`the Secret ${name} needs ${wanted} under the key ${key}.`);
  if (host === undefined || !/^[\w.:-]{1,253}$/.test(host))
    return wrong('host', 'one name or address, with no line break,');
  if (/^[^:]+:\d+$/.test(host)) return refused(`the Secret ${name} has a port in its host. Move that to the key port.`);
  if (!Number.isInteger(port) || port < 1 || port > 65_535) return wrong('port', 'a number from 1 to 65535');
  if (username === undefined || /[\r\n]/.test(username))
    return wrong('username', 'a user that may replicate, with no line break,');
  if (/[\r\n]/.test(password ?? '')) return wrong('password', 'text with no line break');
  if (mode === undefined) return wrong('sslmode', listOf(sslMode.options, 'or'));
  if (mode.startsWith('verify') && !authority) return wrong('ca.crt', `the authority that ${mode} checks against`);
  const tls = { mode, authority, certificate: field('tls.crt'), key: field('tls.key') };
  const isEnding = isAskedToTakeOver(snapshot);
  return {
    source: { host, port, username, password, tls, isAdopted: false, isEnding },
    version: `${name}:${secret.metadata.resourceVersion}:${isEnding}`,
  };
}

/** The member that gets the old leader's own claim has nothing to follow. */
export function oldLeader({ set, policy, watchedSecret }: Snapshot, adoption: Adoption, member: MemberView): Sourcing {
  const adoptee = (wanted: string | undefined): Adoption['members'][number] | undefined =>
    adoption.members.find(({ name }) => name === wanted);
  const host = adoptee(adoption.leader)?.pod?.address;
  if (host === undefined || member.name === adoption.leader) return {};
  const secret = watchedSecret(set.spec.bootstrap?.adopt?.secretName ?? '');
  const login = { username: fieldOf(secret, 'username'), password: fieldOf(secret, 'password') };
  const isEnding = adoption.phase !== 'Replacing';
  return {
    source: { host, port: policy.port ?? 0, ...login, alias: adoptee(member.name)?.alias, isAdopted: true, isEnding },
    version: `${host}:${secret?.metadata.resourceVersion}:${isEnding}`,
  };
}

/** Where Baton elects. */
export function sourceFor(snapshot: Snapshot, member: MemberView): Sourcing {
  const adoption = snapshot.set.status?.adoption;
  if (!followsSource(snapshot.record)) return {};
  return isUnderWay(adoption) ? oldLeader(snapshot, adoption, member) : namedSource(snapshot);
}
