/** Has a scout read each claim, and judges what they report together. The pods that have ended are the memory of that. */
import type { Adoptee } from '../api/bootstrap.ts';
import { ANNOTATION, LABEL } from '../api/names.ts';
import { parseJson } from '../base/json.ts';
import { listOf } from '../base/wording.ts';
import type { Effect } from '../control/effects.ts';
import { create } from '../control/effects.ts';
import { pods } from '../kube/kinds.ts';
import type { Pod } from '../kube/objects.ts';
import { isControlledBy } from '../kube/objects.ts';
import { podTrouble } from '../members/diagnosis.ts';
import { hasPodEnded } from '../members/facts.ts';
import type { Installation } from '../members/installation.ts';
import type { Snapshot } from '../members/snapshot.ts';
import type { ScoutReport } from '../protocol/scouting.ts';
import { refused, scoutReport } from '../protocol/scouting.ts';
import type { Inventory } from './inventory.ts';
import { named } from './premises.ts';
import { renderScout } from './scout-pod.ts';

/** Any but root would do: the first scout tells whose the data is. */
const FIRST_GUESS = 65_532;

export interface Survey {
  effects: Effect[];
  /** Set until every claim has been read. */
  wait?: string;
  isStuck?: boolean;
  /** When the last scout ended. */
  endedAt?: number;
  members: Adoptee[];
  leader?: string;
  obstacles: string[];
  notes: string[];
}

interface Reading {
  adoptee: Adoptee;
  /** The pods that it takes, as they should be. */
  scouts: Pod[];
  report: ScoutReport | undefined;
}

const labelOf = ({ pod, claims }: Adoptee): string => (pod ? `pod ${pod.name}` : `claim ${claims[0]?.name}`);

const isAsWanted = (found: Pod, wanted: Pod | undefined): boolean =>
  found.metadata.annotations?.[ANNOTATION.digest] === wanted?.metadata.annotations?.[ANNOTATION.digest];

export const scoutsAmong = ({ set }: Snapshot, all: Pod[]): Pod[] =>
  all.filter((pod) => pod.metadata.labels?.[LABEL.scout] !== undefined && isControlledBy(pod, set));

export const dismiss = (scouts: Pod[]): Effect[] =>
  scouts
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map((object) => ({ verb: 'delete', kind: pods, object }));

function reportOf(wanted: Pod, scouts: Pod[]): ScoutReport | undefined {
  const pod = named(scouts, wanted.metadata.name);
  if (!pod || !isAsWanted(pod, wanted) || !hasPodEnded(pod) || pod.metadata.deletionTimestamp) return undefined;
  const said = pod.status?.containerStatuses?.[0]?.state?.terminated?.message ?? '';
  const why = podTrouble(pod) ?? pod.status?.message ?? 'left no report';
  return (
    parseJson(scoutReport, said) ??
    refused(`Its scout ${pod.metadata.name} ${why.replace(/\.$/, '')}. Read that pod's log.`)
  );
}

function readingOf(
  snapshot: Snapshot,
  adoptee: Adoptee,
  old: Pod | undefined,
  scouts: Pod[],
  installation: Installation,
): Reading {
  const guess = adoptee.user ?? (snapshot.set.spec.template.spec.securityContext?.runAsUser || FIRST_GUESS);
  const first = renderScout(snapshot, { adoptee, old, user: guess }, installation);
  const report = reportOf(first, scouts);
  const user = report?.directory === undefined ? report?.user : undefined;
  if (user === undefined) return { adoptee, scouts: [first], report };
  const unusable = refused(
    `Its data belongs to uid ${user}, and no member can run as that. Give the files to uid ${guess} with chown, and run the old pod as that user.`,
  );
  if (user === 0 || user === guess || installation.assignsUsers) return { adoptee, scouts: [first], report: unusable };
  const second = renderScout(snapshot, { adoptee, old, user }, installation);
  const again = reportOf(second, scouts);
  return {
    adoptee,
    scouts: [first, second],
    report: again?.user !== undefined && again.directory === undefined ? unusable : again,
  };
}

/** A sentence that several have to say is said once. */
function gathered(readings: Reading[], field: 'obstacles' | 'notes'): string[] {
  const texts = new Set(readings.flatMap(({ report }) => report?.[field] ?? []));
  return [...texts].map((text) => {
    const about = listOf(
      readings.filter(({ report }) => report?.[field].includes(text)).map(({ adoptee }) => labelOf(adoptee)),
    );
    return `${about.charAt(0).toUpperCase()}${about.slice(1)}: ${text}`;
  });
}

function disagreements(readings: Reading[]): string[] {
  const labels = (some: Reading[]): string => listOf(some.map(({ adoptee }) => labelOf(adoptee)));
  const leaders = readings.filter(({ report }) => report?.leads);
  const [first] = readings;
  const { leads, groupSize = readings.length } = first?.report ?? {};
  const isStopped = first?.adoptee.pod === undefined;
  if (leads === undefined)
    return readings.length > 1
      ? [
          "These volumes do not tell which of them led. Select only the last leader's claim: the other members are copied from that.",
        ]
      : [];
  if (leaders.length > 1)
    return [
      `There are ${leaders.length} primaries: ${labels(leaders)}. Find out which has the clients' writes, and ${isStopped ? 'leave the others out' : 'have the others follow it'}.`,
    ];
  if (leaders.length === 0) return [`There is no primary among ${labels(readings)}. Adopt what holds the primary.`];
  if (groupSize !== readings.length)
    return [
      `The group has ${groupSize} members, and the StatefulSet ${readings.length}. Remove those that are not its pods.`,
    ];
  const history = leaders[0]?.report?.history;
  return readings
    .filter(({ report }) => report?.history !== history)
    .map(
      ({ adoptee, report }) =>
        `The primary has ${history}, and ${labelOf(adoptee)} has ${report?.history}. Leave it out: Baton makes a new copy.`,
    );
}

export function planSurvey(snapshot: Snapshot, inventory: Inventory, all: Pod[], installation: Installation): Survey {
  const scouts = scoutsAmong(snapshot, all);
  const readings = inventory.members.map((adoptee) =>
    readingOf(snapshot, adoptee, named(inventory.pods, adoptee.pod?.name), scouts, installation),
  );
  const wanted = readings.flatMap((reading) => reading.scouts);
  const effects = [
    ...dismiss(scouts.filter((pod) => !isAsWanted(pod, named(wanted, pod.metadata.name)))),
    ...wanted.filter(({ metadata }) => !named(scouts, metadata.name)).map((pod) => create(pods, pod)),
  ];
  const unread = readings.filter(({ report }) => !report);
  if (unread.length > 0) {
    const troubles = scouts.flatMap((pod) =>
      podTrouble(pod) === undefined ? [] : ` ${pod.metadata.name} ${podTrouble(pod)}.`,
    );
    const wait = `Baton reads the data of ${listOf(unread.map(({ adoptee }) => labelOf(adoptee)))}, and changes nothing.${troubles.join('')}`;
    return { effects, wait, isStuck: troubles.length > 0, members: inventory.members, obstacles: [], notes: [] };
  }
  const own = gathered(readings, 'obstacles');
  const endings = scouts.map(
    ({ status, metadata }) =>
      status?.containerStatuses?.[0]?.state?.terminated?.finishedAt ?? metadata.creationTimestamp ?? '',
  );
  const members = readings.map(({ adoptee, report }) => ({
    ...adoptee,
    directory: report?.directory,
    user: report?.user,
    alias: report?.alias,
  }));
  const areRead =
    readings.length > 0 &&
    readings.every(({ report }) => report?.history !== undefined || report?.obstacles.length === 0);
  return {
    effects,
    endedAt: Math.max(...endings.map(Date.parse)),
    members,
    leader: (readings.find(({ report }) => report?.leads) ?? (own.length === 0 ? readings[0] : undefined))?.adoptee
      .name,
    obstacles: [...(areRead ? disagreements(readings) : []), ...own],
    notes: gathered(readings, 'notes'),
  };
}

/** Where no scout knows the engine, the old pods' own label may name the leader's role. */
export function guessSurvey({ policy }: Snapshot, { members, pods: old }: Inventory): Survey {
  const role = policy.traits.roles.find(({ leader }) => leader)?.name;
  const labelled = old.filter(({ metadata }) =>
    Object.entries(metadata.labels ?? {}).some(([key, value]) => /role$/i.test(key) && value === role),
  );
  const names = labelled.map(({ metadata }) => metadata.name);
  const unknown = `No old pod has a label such as role=${role}, so the leader is unknown, and the first pod goes last.`;
  return {
    effects: [],
    members,
    leader: members.find(({ pod }) => names.includes(pod?.name ?? ''))?.name,
    obstacles:
      names.length > 1
        ? [`There are ${names.length} leaders by their labels: ${listOf(names)}. Correct that first.`]
        : [],
    notes: [
      "Baton does not read this engine's data. The template has to find it where it lies, and cope with the members' new host names.",
      ...(role !== undefined && old.length > 1 && names.length === 0 ? [unknown] : []),
    ],
  };
}
