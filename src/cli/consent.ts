/** The questions before an Operation that may cost data. */
import type { MemberSet } from '../api/member-set.ts';
import type { Operation } from '../api/operation.ts';
import { listOf } from '../base/wording.ts';
import { confirm } from './confirm.ts';
import type { Live } from './live.ts';
import { warn } from './output/streams.ts';
import { table } from './output/table.ts';
import { paragraph, printable } from './output/text.ts';
import { amount } from './output/units.ts';
import type { Outlook } from './precheck.ts';
import { mainSet, membersOf } from './target.ts';
import type { Target } from './target.ts';

const say = (text: string): void => paragraph(text).forEach(warn);

/** Where each member's log ends, so that a person can judge what a failover gives up. */
function positionsOf(set: MemberSet, { readings, observe }: Live): string[] {
  const members = membersOf(set);
  const snapshot = observe(set);
  const lastLeader = snapshot.regime.lastLeader(snapshot) ?? snapshot.record?.change.from;
  const positionOf = (name: string): bigint | undefined => {
    const { observation, replication } = readings.get(name) ?? {};
    const position = observation?.seal?.position ?? replication?.position;
    return position === undefined ? undefined : BigInt(position);
  };
  const furthest = members.map(positionOf).reduce((a: bigint, b) => (b !== undefined && b > a ? b : a), 0n);
  const unit = [...readings.values()].find(({ replication }) => replication)?.replication?.unit;
  const rows = members.map((name) => {
    const position = positionOf(name);
    const behind =
      position === undefined ? '-' : unit ? amount(furthest - position, unit) : String(furthest - position);
    return [
      printable(name === lastLeader ? `${name} (last leader)` : name),
      readings.get(name)?.observation?.state ?? 'no answer',
      String(position ?? 'unknown'),
      behind,
    ];
  });
  return table([['MEMBER', 'STATE', 'POSITION', 'BEHIND THE FURTHEST KNOWN'], ...rows]);
}

function riskToImages({ spec: { promote, demote, resync } }: Operation): string | undefined {
  const { pool, images } = promote ?? demote ?? resync ?? {};
  if (pool === undefined) return undefined;
  const which = `${images ? listOf(images) : 'every mirrored image'} of pool ${pool}`;
  if (resync) return `This site's copy of ${which} is discarded, with every write that only this site has.`;
  return promote
    ? `This makes ${which} primary here without asking the other site. Writes that have not arrived are lost, and that site may go on writing until you demote and resync it.`
    : `This makes ${which} read-only at once. Clients get errors, and the other site may never get the last writes.`;
}

/** Shows what is at stake and asks. The answer holds for the epoch that was shown, and for no later one. */
export async function consentTo(
  manifest: Operation,
  target: Target,
  outlook: Outlook | undefined,
  isGiven: boolean | undefined,
): Promise<Operation> {
  const intent = outlook?.verdict && 'intent' in outlook.verdict ? outlook.verdict.intent : undefined;
  const { failover, rebuild } = manifest.spec;
  const risk = riskToImages(manifest);
  if (risk !== undefined) {
    say(risk);
    if (!isGiven) await confirm(`Go on at the site of ${target.name}?`);
    return manifest;
  }
  if (!failover) {
    say(intent?.risk ?? `The volumes of ${rebuild?.member} are deleted, and its data is copied anew.`);
    if (!isGiven) await confirm(`Rebuild ${rebuild?.member}?`);
    return manifest;
  }
  const set =
    target.sets.find((one) => membersOf(one).includes(failover.candidate ?? '')) ?? mainSet(target, failover.component);
  const expectedEpoch = failover.expectedEpoch ?? set.status?.record?.epoch ?? set.status?.roster?.serial;
  if (outlook?.verdict) [...positionsOf(set, outlook.live), ''].forEach(warn);
  if (intent) {
    say(intent.risk ?? 'As things stand no acknowledged write is lost. One may be, if another member fails meanwhile.');
  } else {
    const why = outlook?.live.blindness ?? 'not every member could be read';
    say(`Acknowledged writes may be lost, and the old leader may go on writing. How many is unknown, because ${why}.`);
  }
  if (!isGiven) await confirm(`Fail over ${target.name} from epoch ${expectedEpoch ?? 0}?`);
  return { ...manifest, spec: { ...manifest.spec, failover: { ...failover, expectedEpoch } } };
}
