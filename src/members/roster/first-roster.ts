import type { Adoption } from '../../api/bootstrap.ts';
import { isUnderWay } from '../../api/bootstrap.ts';
import type { Roster, Seat } from '../../api/roster.ts';
import { ROSTER_FORMAT } from '../../api/roster.ts';
import { majorityOf } from '../../protocol/quorum.ts';
import { whyVolumesCannotDecide } from '../datasets.ts';
import { diagnoseAll } from '../diagnosis.ts';
import { can, hasLeaderRole } from '../facts.ts';
import type { Snapshot } from '../snapshot.ts';
import type { Decision } from './decision.ts';
import { waiting } from './decision.ts';

/** No volume has this id, so a member whose seat names it has to join again. */
const UNKNOWN_VOLUME = 'unknown';

/** A group is founded only when no volume remembers one. */
export function planFirstRoster(snapshot: Snapshot, newDatasetId: string): Decision {
  const adoption = snapshot.set.status?.adoption;
  if (isUnderWay(adoption)) return { roster: inherited(snapshot, adoption, newDatasetId) };
  const wait = whyVolumesCannotDecide(snapshot);
  if (wait) return { wait };
  const found = snapshot.members.flatMap(({ observation }) => observation?.roster ?? []);
  const latest = found.toSorted((a, b) => a.serial - b.serial).at(-1);
  if (latest) return { roster: readBack(latest) };

  // Founders can be removed only by a majority of them, so a size that cannot run must not become final.
  const wanted = snapshot.members.filter(({ isWanted }) => isWanted);
  const unheard = wanted.filter(({ observation }) => !observation);
  const needsMajority = hasLeaderRole(snapshot) || can(snapshot, 'memberList');
  if (needsMajority && wanted.length - unheard.length < majorityOf(wanted.length))
    return waiting(
      'ReadingVolumes',
      `The group is founded once most of its members run. ${diagnoseAll(snapshot, unheard)}`,
    );
  return { roster: founded(snapshot, newDatasetId) };
}

/** In the status that was lost, a founder may have got a volume, voted, and lost it again. */
function readBack(found: Roster): Roster {
  const hasRun = found.leader !== undefined;
  const seats = Object.entries(found.seats).map(([name, seat]): [string, Seat] => [
    name,
    { ...seat, volumeId: seat.volumeId ?? (hasRun ? UNKNOWN_VOLUME : undefined) },
  ]);
  return { ...found, serial: found.serial + 1, seats: Object.fromEntries(seats), task: undefined };
}

/** None is a founder, which would begin a new group on an empty volume. A stopped group's members cannot find each other again. */
function inherited({ policy }: Snapshot, { members, statefulSet }: Adoption, datasetId: string): Roster {
  const seats = Object.fromEntries(
    members.map(({ name }) => [name, { isFounder: false, isJoining: false, isVoter: true }]),
  );
  const [first] = members;
  const refounding =
    first && !statefulSet && policy.traits.canRefound ? { serial: 1, member: first.name, isDone: false } : undefined;
  return { format: ROSTER_FORMAT, datasetId, serial: 1, founders: [], seats, refounding };
}

function founded({ set, policy: { wanted } }: Snapshot, datasetId: string): Roster {
  const seat = { isFounder: true, isJoining: false, isVoter: true };
  const seats = Object.fromEntries(wanted.map((name) => [name, seat]));
  return {
    format: ROSTER_FORMAT,
    datasetId,
    serial: 1,
    founders: wanted,
    seats,
    isRecovered: set.spec.bootstrap?.recovery && true,
  };
}
