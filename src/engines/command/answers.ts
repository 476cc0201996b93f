/** Reads what the two probes print. A string in place of an answer says what is wrong with it. */
import type { RoleReport } from '../../agent/peer/driver.ts';
import { listOf } from '../../base/wording.ts';
import type { Peer } from '../../protocol/messages.ts';

const ROLE_AND_TERM = /^([\w.-]+)(?:[ \t]+([0-9]{1,40}))?$/;
const PEER = /^([a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?)(\.\S+)?(?:[ \t]+(voter|learner))?$/;
const MAX_PEERS = 256;

export function roleIn(stdout: string, declared: string[]): RoleReport | string {
  const [, role, term] = ROLE_AND_TERM.exec(stdout.trim()) ?? [];
  if (role === undefined) return 'must print a role, and perhaps a term in decimal';
  if (!declared.includes(role)) return `must print a declared role (${listOf(declared, 'or')})`;
  return { role, term: term && BigInt(term).toString() };
}

/** A host may stop short of the domain or go on to the cluster's own. Any other could be a namesake in another set. */
function isOwn(suffix: string, domain: string): boolean {
  const [given, own] = [`${suffix}.`, `.${domain}.`];
  return given.startsWith(own) || own.startsWith(given);
}

export function peersIn(stdout: string, domain: string): Peer[] | string {
  const lines = stdout.split('\n').flatMap((line) => line.trim() || []);
  if (lines.length === 0 || lines.length > MAX_PEERS) return `must print from 1 to ${MAX_PEERS} members`;
  const peers: Peer[] = [];
  for (const line of lines) {
    const [, name, suffix = '', standing] = PEER.exec(line) ?? [];
    if (name === undefined || !isOwn(suffix, domain)) {
      return "must print on each line a member's name or host, and perhaps voter or learner";
    }
    if (peers.some((peer) => peer.name === name)) return 'must print each member once';
    peers.push({ name, isVoter: standing !== 'learner' });
  }
  // An engine may list them in another order each time, which is no news.
  return peers.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}
