import type { Plant } from '../../tools/sim/pool.ts';

const plant = (name: string, ...edits: [file: string, find: string, put: string][]): Plant => ({
  name,
  edits: edits.map(([file, find, put]) => ({ file: `src/${file}`, find, put })),
});

const inTiers = (...args: Parameters<typeof plant>): Plant => ({ ...plant(...args), only: 'tiers' });

/** Bugs that `npm run sim -- --plants` puts into the simulator's bundle, one at a time, to show that it finds them. */
export const PLANTS = [
  plant('A member reports its position without being sealed', [
    'agent/transitions.ts',
    'await driver.fence(signal);',
    '',
  ]),
  plant('The count is one short', [
    'protocol/quorum.ts',
    'quorumOf(rule) > rule.members.length',
    'quorumOf(rule) >= rule.members.length',
  ]),
  plant('An unknown position is read as 0', [
    'members/leadership/election.ts',
    'const observation = currentView(snapshot, member);',
    `const seen = currentView(snapshot, member);
     const observation = seen?.fenced ? { ...seen, seal: seen.seal ?? { position: '0', lineage: [] } } : seen;`,
  ]),
  plant(
    'A follower stores its history epoch late, 3 s after it has caught up',
    [
      'agent/transitions.ts',
      'await volume.update({ lineage: order.record.lineage });',
      'volume.late = order.record.lineage;',
    ],
    ['agent/transitions.ts', 'volume.state.lineage.at(-1)', '(volume.late ?? volume.state.lineage).at(-1)'],
    ['agent/volume.ts', 'const next = {', 'if (change.lineage) this.late = undefined; const next = {'],
    [
      'agent/duty.ts',
      'const facts =',
      `if (volume.late && probe?.caughtUp && askedAt - this.#fulfilledAt > 3000) await volume.update({ lineage: volume.late });
       const facts =`,
    ],
  ),
  plant('The leader is deleted after a failed handover', [
    'members/rollout.ts',
    "names.length > 1 && can(snapshot, 'switchover')",
    "names.length > 1 && can(snapshot, 'switchover') && snapshot.record?.change.kind !== 'FailedHandover'",
  ]),
  plant('A self-elected leader is deleted after a failed handover', [
    'members/rollout.ts',
    "names.length > 1 && can(snapshot, 'switchover')",
    "names.length > 1 && can(snapshot, 'switchover') && !snapshot.roster?.task?.failure",
  ]),
  plant('The longest log wins, whatever its epoch', [
    'protocol/lineage.ts',
    'historyEpoch(a) - historyEpoch(b) ||',
    '',
  ]),
  plant("With one copy, nobody waits for the leader's lease to end", [
    'members/leadership/election.ts',
    'WRITE_LEASE_MS + 2000',
    '0',
  ]),
  plant('With one copy, the lease never ends', ['agent/write-rule.ts', '+ WRITE_LEASE_MS', '+ 1e9']),
  plant('Required degrades as Preferred does', [
    'members/leadership/facts.ts',
    "durability === 'Preferred'",
    "durability !== 'Async'",
  ]),
  plant('A leader that does not serve is never suspected', [
    'members/leadership/suspicion.ts',
    "persists('not-serving')",
    'false',
  ]),
  plant('A member rewinds without first storing that its data is broken', [
    'agent/transitions.ts',
    "await driver.confirmLeader(upstream, signal);\n  await volume.update({ data: 'broken' });",
    'await driver.confirmLeader(upstream, signal);',
  ]),
  plant('A dataset is initialised before every volume is heard', [
    'members/datasets.ts',
    ': mayHoldData(member)',
    ': false',
  ]),
  plant('A member that lost its data keeps its seat', [
    'members/roster/sightings.ts',
    "&& !can(snapshot, 'memberLeave') && hasSurvivor(snapshot))\n    return { ...seat, volumeId, isFounder: false };",
    ')\n    return { ...seat, volumeId };',
  ]),
  plant('A voter leaves whatever the state of the rest', [
    'members/roster/leaving.ts',
    'if (why !== undefined)',
    'if (false)',
  ]),
  plant('A member loses its seat without leaving the engine', [
    'members/roster/leaving.ts',
    "if (!can(snapshot, 'memberLeave')) return",
    'return',
  ]),
  plant('A wave takes half of an even number of voters', [
    'members/roster/regime.ts',
    'minAvailable: majorityOf(names.length)',
    'minAvailable: Math.ceil(names.length / 2)',
  ]),
  plant('A member whose probe fails counts as broken', [
    'members/roster/regime.ts',
    'return healthy.length < majorityOf(voters.length);',
    'return false;',
  ]),
  plant('Status is written afresh in every pass', ['control/conditions.ts', 'previous?.status === status', 'false']),
  plant('An agent does not resume its stored order', [
    'agent/member.ts',
    'if (order) this.#obey(',
    'if (false) this.#obey(',
  ]),
  plant('An Operation does not wait for those ahead that have yet to begin', [
    'operations/queue.ts',
    'others.slice(0, place)',
    'others.slice(0, place).filter(({ status }) => status?.work)',
  ]),
  plant('A cancelled edit is not taken back', ['operations/winding-down.ts', 'edit: reversed(target, edit)', 'edit']),
  plant('A member counts as back once it has a new pod', [
    'operations/progress.ts',
    'if (!isHealthy(snapshot, member)) return diagnosed(snapshot, member);',
    'if (member.pod) return done(member, outcome);',
  ]),
  inTiers('A member that does not answer counts as drained', [
    'members/departures/clearance.ts',
    'observation.hasServed === true',
    'observation.ready',
  ]),
  inTiers('Members that are being drained do not count against the surge', [
    'members/pool/plan.ts',
    'fresh.length - unneeded.length',
    'fresh.length - unneeded.length + departing.length',
  ]),
  inTiers('A new member counts as available before it serves', [
    'members/pool/plan.ts',
    'admit(snapshot, candidates, available,',
    'admit(snapshot, candidates, [...available, ...coming],',
  ]),
  inTiers('Sessions go to members that are going too', [
    'members/departures/recipients.ts',
    '!going.includes(member) &&',
    '',
  ]),
  inTiers('A core that is scaled away may be the last of its version', [
    'members/roster/leaving.ts',
    'isKept(snapshot, member) ? describeKeeping',
    'false ? describeKeeping',
  ]),
  inTiers('An objection is heeded only until the drain begins', [
    'members/departures/clearance.ts',
    'return !lacksConsent(snapshot, member) && isDrained',
    'return (!lacksConsent(snapshot, member) || departureOf(snapshot, member)?.drainingSince) && isDrained',
  ]),
];
