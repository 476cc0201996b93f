/** The view of one object. Its pods, Events and agents are followed only while a page shows it. */
import { isOpen } from '../api/backup.ts';
import { LABEL } from '../api/names.ts';
import { hasEnded } from '../api/operation.ts';
import { sleep, systemClock } from '../base/clock.ts';
import type { Reading } from '../cli/agents.ts';
import { readAgents } from '../cli/agents.ts';
import { concerns } from '../cli/find-operations.ts';
import type { Mirroring } from '../cli/status/mirroring.ts';
import { hintsOf, reportOf } from '../cli/status/report.ts';
import type { Subject } from '../control/subjects.ts';
import { events, pods } from '../kube/kinds.ts';
import type { KubeEvent, Pod } from '../kube/objects.ts';
import { standingOf, STANDINGS } from '../protocol/mirror.ts';
import { logsOfTheFallen, memberActions, subjectActions } from './actions.ts';
import type { Fleet } from './fleet.ts';
import { backupRow, fleetRow, mirrorRow, newestFirst, operationRow, placeOf, protectionOf, targetOf } from './rows.ts';
import type { Place, SubjectView, Views } from './views.ts';
import { pathOf } from './views.ts';
import { Watch } from './watch.ts';

/** Lag changes with no event to watch for, so it is polled. */
const POLL_MS = { usually: 1000, whileForbidden: 30_000 };
const SHOWN = { operations: 10, backups: 10, events: 30, images: 200 };

export const OWNER_LABELS: Record<string, string> = {
  Cluster: LABEL.cluster,
  MemberSet: LABEL.memberSet,
  RbdMirror: LABEL.mirror,
};

function worstImages({ images }: Mirroring): Pick<NonNullable<SubjectView['mirror']>, 'images' | 'imageCount'> {
  const judged = images?.map((image) => ({ ...image, standing: standingOf(image) }));
  const sorted = judged?.toSorted((a, b) => STANDINGS.indexOf(b.standing) - STANDINGS.indexOf(a.standing));
  return { images: sorted?.slice(0, SHOWN.images), imageCount: images?.length ?? 0 };
}

export class CloseUp {
  readonly #fleet: Fleet;
  readonly #place: Place;
  readonly #pods: Watch<Pod>;
  readonly #events: Watch<KubeEvent>;
  #readings = new Map<string, Reading>();

  constructor(fleet: Fleet, place: Place, onChange: () => void, signal: AbortSignal) {
    const { kind, namespace, name } = place;
    const scope = { client: fleet.options.api.client, namespace };
    this.#fleet = fleet;
    this.#place = place;
    this.#pods = new Watch({ ...scope, kind: pods, labelSelector: `${OWNER_LABELS[kind]}=${name}` }, signal);
    const fieldSelector = `involvedObject.kind=${kind},involvedObject.name=${name}`;
    this.#events = new Watch({ ...scope, kind: events, fieldSelector }, signal);
    this.#pods.cache.onChange(onChange);
    this.#events.cache.onChange(onChange);
    void this.#pods.cache.synced.then(() => this.#poll(onChange, signal));
  }

  get view(): Views['subject'] {
    const subject = this.#fleet.subjects.find((one) => pathOf(placeOf(one)) === pathOf(this.#place));
    return { subject: subject && this.#viewOf(subject) };
  }

  async #poll(onChange: () => void, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const members = this.#pods.cache.all().filter(({ metadata }) => metadata.labels?.[LABEL.member]);
      this.#readings = await readAgents(this.#fleet.options.api, members);
      onChange();
      const isForbidden = [...this.#readings.values()].some(({ silence }) => silence === 'forbidden');
      await sleep(systemClock, isForbidden ? POLL_MS.whileForbidden : POLL_MS.usually, signal);
    }
  }

  #viewOf(subject: Subject): SubjectView {
    const fleet = this.#fleet;
    const { object, cluster, mirror, sets } = subject;
    const [place, verdict] = [placeOf(subject), fleet.verdictOn(subject)];
    const target = { ...place, cluster, mirror, sets };
    const operations = fleet.operations.all?.filter(
      (one) => one.metadata.namespace === place.namespace && concerns(target, one),
    );
    const findings = { target, pods: this.#pods.all, operations, readings: this.#readings };
    const flags = { ...fleet.options.flags, namespace: place.namespace };
    const report = reportOf(findings, flags);
    const backups = (fleet.backups.all ?? []).filter((one) => pathOf(targetOf(one)) === pathOf(place));
    const ownEvents = (this.#events.all ?? []).filter(
      ({ involvedObject }) => involvedObject.uid === object.metadata.uid,
    );
    return {
      ...fleetRow(subject, verdict),
      verdict,
      components: report.components.map((component, index) => {
        const set = sets[index];
        return { ...component, actions: set ? memberActions(subject, set, fleet) : {} };
      }),
      timeline: fleet.history.timelineOf(sets),
      operations: newestFirst(operations ?? [], (one) => !hasEnded(one))
        .slice(0, SHOWN.operations)
        .map((one) => operationRow(one, fleet)),
      protection: protectionOf(subject, fleet),
      backups: newestFirst(backups, isOpen).slice(0, SHOWN.backups).map(backupRow),
      mirror: report.mirroring && { ...mirrorRow(subject, verdict), ...worstImages(report.mirroring) },
      // Baton names an Event after the millisecond, and its time has only seconds.
      events: ownEvents
        .toSorted((a, b) => (a.metadata.name < b.metadata.name ? 1 : -1))
        .slice(0, SHOWN.events)
        .map(({ metadata, lastTimestamp: at, type, reason, message }) => {
          return { id: metadata.name, at, isWarning: type === 'Warning', reason, message };
        }),
      hints: [...hintsOf(findings, flags), ...logsOfTheFallen(subject, fleet)],
      isPaused: report.paused,
      actions: subjectActions(subject, fleet),
      notes: [...(this.#pods.isSettled ? report.notes : []), ...[this.#events.refusal ?? []].flat()],
    };
  }
}
