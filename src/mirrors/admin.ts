/** The pod that holds Ceph's admin key. While one replaces another there are two. */
import { diagnoseAll } from '../members/diagnosis.ts';
import { isLeaving, podRevision, preferring } from '../members/facts.ts';
import type { MemberView, Snapshot } from '../members/snapshot.ts';
import type { AdminReport } from '../protocol/mirror.ts';
import { adminReport } from '../protocol/mirror.ts';

export interface Admin {
  /** The one that acts, and what it says. */
  actor?: string;
  report?: AdminReport;
  /** The resourceVersion of the orders that it has taken. */
  ordersVersion?: string;
  /** What the one that runs the set's latest spec says. Only that one knows the version of its image. */
  latest?: AdminReport;
  /** Why there is no report, should there be none. */
  silence: string;
}

const reportOf = (member: MemberView | undefined): AdminReport | undefined =>
  adminReport.safeParse(member?.observation?.report).data;

export function hearAdmin(snapshot: Snapshot | undefined): Admin {
  if (!snapshot) return { silence: 'The pod that talks to Ceph does not exist yet.' };
  const isLatest = (member: MemberView): boolean => podRevision(member) === snapshot.updateRevision;
  const ranked = snapshot.members
    .filter((member) => member.isWanted && !isLeaving(member))
    .toSorted(
      preferring<MemberView>(
        ({ observation }) => observation?.ready === true,
        ({ observation }) => observation !== undefined,
        isLatest,
      ),
    );
  const [actor] = ranked;
  const unready = ranked.filter(({ observation }) => !observation?.ready);
  return {
    actor: actor?.name,
    report: reportOf(actor),
    ordersVersion: actor?.observation?.documentsVersion,
    latest: reportOf(ranked.find(isLatest)),
    silence: `Waiting for ${snapshot.set.metadata.name} to hear from Ceph. ${diagnoseAll(snapshot, unready)}`.trim(),
  };
}
