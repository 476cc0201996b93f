/** The configuration that `configFrom` names. It reaches the agents in their orders, and is in no pod or status. */
import type { MemberSet } from '../api/member-set.ts';
import { fieldOf, noWatchedSecret } from '../control/secrets.ts';
import type { Secret } from '../kube/objects.ts';
import type { ConfigDocument } from '../protocol/messages.ts';

const MAX_KIB = 256;

export type Documents = { version: string; all: ConfigDocument[] } | { obstacle: string };

export function documentsOf(set: MemberSet, secretNamed: (name: string) => Secret | undefined): Documents {
  const names = set.spec.configFrom?.map(({ secretRef }) => secretRef.name) ?? [];
  const missing = names.find((name) => !secretNamed(name));
  if (missing !== undefined)
    return {
      obstacle: `configFrom: ${noWatchedSecret(missing)}`,
    };
  const secrets = names.flatMap((name) => secretNamed(name) ?? []);
  const all = secrets.flatMap((secret) =>
    Object.keys(secret.data ?? {})
      .toSorted()
      .map((key) => ({ secret: secret.metadata.name, key, text: fieldOf(secret, key) ?? '' })),
  );
  const kib = Math.ceil(all.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) / 1024);
  if (kib > MAX_KIB)
    return { obstacle: `configFrom: its Secrets hold ${kib} KiB. Shorten them to ${MAX_KIB} KiB in all.` };
  return { version: secrets.map(({ metadata }) => metadata.resourceVersion).join(), all };
}
