/** What became of a set's pods and its lead, in a form that a forecast can be compared with. */
export class Course {
  readonly #writes = [];
  readonly #pods;
  readonly #leader;

  constructor(pods, set) {
    this.#pods = pods;
    this.#leader = leaderOf(set);
  }

  saw(object, isGone = false): void {
    this.#writes.push({ object, isGone });
  }

  /** A pod counts as gone when its UID is first being deleted. One that takes its place is no news. */
  get happenings(): string[] {
    const known = new Set(this.#pods.map(({ metadata }) => metadata.name));
    const gone = new Set();
    const amounts = new Map(this.#pods.map((pod) => [pod.metadata.uid, amountsOf(pod)]));
    let leader = this.#leader;
    const version = ({ object }) => Number(object.metadata.resourceVersion);
    return this.#writes
      .toSorted((a, b) => version(a) - version(b))
      .flatMap(({ object, isGone }) => {
        const { name, uid, deletionTimestamp } = object.metadata;
        if (object.kind === 'MemberSet') {
          const before = leader;
          leader = leaderOf(object) ?? leader;
          return leader === before ? [] : [`${leader} leads`];
        }
        const earlier = amounts.get(uid) ?? amountsOf(object);
        amounts.set(uid, amountsOf(object));
        if (earlier !== amountsOf(object)) return [`${name} is resized`];
        if (!known.has(name)) return known.add(name) && [`${name} comes`];
        return (isGone || deletionTimestamp) && !gone.has(uid) ? gone.add(uid) && [`${name} goes`] : [];
      });
  }

  /** Cut into stretches as long as the forecast's, since the members of one step go in any order. */
  inStepsOf(steps): string[][] {
    const rest = this.happenings;
    const stretches = foreseen(steps).map(({ length }) => rest.splice(0, length).toSorted());
    return rest.length > 0 ? [...stretches, rest] : stretches;
  }
}

const amountsOf = ({ spec }) => JSON.stringify(spec.containers.map(({ resources }) => resources));
const leaderOf = (set) => (set?.status?.record ?? set?.status?.roster)?.leader;

export function foreseen(steps): string[][] {
  return steps.flatMap(({ action, members, to }) => {
    if (action === 'handOver') return [[`${to} leads`]];
    if (['add', 'start'].includes(action)) return [members.map((name) => `${name} comes`).toSorted()];
    if (action === 'resize') return [members.map((name) => `${name} is resized`).toSorted()];
    const isGoing = ['restart', 'rebuild', 'remove', 'stop'].includes(action);
    return isGoing ? [members.map((name) => `${name} goes`).toSorted()] : [];
  });
}
