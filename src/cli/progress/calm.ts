/** A new Cluster passes through states that would be an outage later on, and its status describes them as one. */

/** Anything else is shown at once, so that no real obstacle is hidden. */
const ALARMS = /^Writes wait for a follower|^No member is seen to lead|^\S+ fails: /;
const PATIENCE_MS = 60_000;

export type Calm = (message: string | undefined) => string | undefined;

/** Leaves each alarm out of a message until it has lasted. */
export function calmer(now: () => number): Calm {
  let since = new Map<string, number>();
  return (message = '') => {
    const sentences = message.split(/(?<=\.) /);
    const alarms = sentences.filter((sentence) => ALARMS.test(sentence));
    since = new Map(alarms.map((alarm) => [alarm, since.get(alarm) ?? now()]));
    return sentences.filter((one) => now() - (since.get(one) ?? -Infinity) >= PATIENCE_MS).join(' ') || undefined;
  };
}
