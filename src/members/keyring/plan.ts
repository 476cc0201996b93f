/**
 * What is due in a keyring. A certificate is replaced, with its key, after two thirds of its life. An authority goes in
 * steps, so that nobody meets a certificate before they trust its signer:
 *
 * 1. After two thirds of its life a successor joins the trusted authorities.
 * 2. After five sixths, once every engine trusts it, the successor signs. Clients have had the time between.
 * 3. The predecessor is dropped at the first renewal after it has expired.
 */
import { digestOf } from '../../base/json.ts';
import type { Timers } from '../../control/timers.ts';
import type { ToAgent } from '../../protocol/messages.ts';
import type { Pod } from '../../kube/objects.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import type { Term, Terms } from './contents.ts';
import { isWholeKeyring, podFilesOf, readingOf } from './contents.ts';
import { servingHostsOf } from './hosts.ts';
import type { Offer } from './offer.ts';
import { offerOf } from './offer.ts';

const SHARE_OF_LIFE = { renewal: 2 / 3, succession: 5 / 6, successionRegardless: 11 / 12 };
/** A timer holds 24 days at most, and the wall clock may be set. */
const LOOK_AGAIN_MS = 6 * 3_600_000;

/** With no keyring to begin from, all of it is made. */
export interface Renewal {
  addsSuccessor: boolean;
  changesSigner: boolean;
  renewsMember: boolean;
  /** The user's certificate, or the hosts to make one for. Unset if the present one stays. */
  serving: Offer | string[] | undefined;
}

export interface KeyringPlan {
  renewal?: Renewal;
  obstacle?: string;
}

/** Its engine has yet to be given the keyring. An agent that takes none is not waited for. */
export function lacksKeyring({ keyring }: Snapshot, { observation }: MemberView): boolean {
  return (
    keyring !== undefined &&
    isWholeKeyring(keyring) &&
    (observation?.keyringSerial ?? Infinity) < readingOf(keyring).serial
  );
}

export function rekeyingsOf(snapshot: Snapshot): { pod: Pod; message: ToAgent }[] {
  const { keyring, members } = snapshot;
  return members.flatMap((member) =>
    keyring && member.pod && lacksKeyring(snapshot, member)
      ? [{ pod: member.pod, message: { type: 'rekey', files: podFilesOf(keyring) } }]
      : [],
  );
}

function isTrustedByAll(snapshot: Snapshot): boolean {
  const trusts = (member: MemberView): boolean =>
    member.observation?.keyringSerial !== undefined &&
    !member.observation.hasStaleKeyring &&
    !lacksKeyring(snapshot, member);
  return [snapshot, ...snapshot.dependents].every(({ members }) => members.filter(({ pod }) => pod).every(trusts));
}

export const sourceOf = (serving: Offer | string[]): string =>
  Array.isArray(serving) ? digestOf(serving) : serving.digest;

function dueIn(
  terms: Terms,
  snapshot: Snapshot,
  wanted: Offer | string[],
  isOfferBad: boolean,
  timers: Timers,
): Renewal {
  const hasLived = ({ from, until }: Term, share: number): boolean =>
    timers.isOver(Math.min(LOOK_AGAIN_MS, from + share * (until - from) - snapshot.date.getTime()));
  const { signer, successor, member, serving } = terms;
  const addsSuccessor = !successor && hasLived(signer, SHARE_OF_LIFE.renewal);
  const changesSigner =
    successor !== undefined &&
    (hasLived(signer, SHARE_OF_LIFE.successionRegardless) ||
      (hasLived(signer, SHARE_OF_LIFE.succession) && isTrustedByAll(snapshot)));
  const renewsMember = changesSigner || hasLived(member, SHARE_OF_LIFE.renewal);
  // The user's last good certificate outlasts a bad one, until it expires and would part the members.
  const stays = serving?.isOffered
    ? !hasLived(serving, 1) && (isOfferBad || serving.source === sourceOf(wanted))
    : serving?.source === sourceOf(wanted) && !renewsMember && !hasLived(serving, SHARE_OF_LIFE.renewal);
  return { addsSuccessor, changesSigner, renewsMember, serving: stays ? undefined : wanted };
}

/** For a set that depends on no other. */
export function planKeyring(snapshot: Snapshot, clusterDomain: string, timers: Timers): KeyringPlan {
  const { set, keyring } = snapshot;
  const offer = offerOf(snapshot);
  const obstacle = typeof offer === 'string' ? offer : undefined;
  const wanted = typeof offer === 'object' ? offer : servingHostsOf(set, clusterDomain);
  if (!keyring)
    return { obstacle, renewal: { addsSuccessor: false, changesSigner: false, renewsMember: true, serving: wanted } };
  const { terms } = readingOf(keyring);
  if (!terms || !isWholeKeyring(keyring))
    return {
      obstacle: `The Secret ${keyring.metadata.name} is damaged, so no certificate is renewed. Restore it, or delete it to get a new one.`,
    };
  const renewal = dueIn(terms, snapshot, wanted, obstacle !== undefined, timers);
  return { obstacle, renewal: Object.values(renewal).some(Boolean) ? renewal : undefined };
}
