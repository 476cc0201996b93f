/** The databases and roles that the spec declares, with the roles' passwords, as the leader is told them. */
import { digestOf } from '../base/json.ts';
import type { Wait } from '../control/conditions.ts';
import { passwordIn } from '../control/secrets.ts';
import type { OrderedContents } from '../protocol/messages.ts';
import { memberNamed } from './facts.ts';
import type { Snapshot } from './snapshot.ts';

/** It goes by the Secrets' versions, so that it says nothing of a password. */
export function contentsVersionOf({ set, policy, watchedSecret }: Snapshot): string | undefined {
  const { contents } = set.spec;
  if (!policy.traits.hasContents) return undefined;
  if (!contents) return 'none';
  const secrets = contents.roles?.map(
    ({ secretName }) => secretName && watchedSecret(secretName)?.metadata.resourceVersion,
  );
  return digestOf([contents, secrets]);
}

export function orderedContentsOf(snapshot: Snapshot): OrderedContents | undefined {
  const version = contentsVersionOf(snapshot);
  const { roles = [], databases = [] } = snapshot.set.spec.contents ?? {};
  if (version === undefined) return undefined;
  return {
    version,
    roles: roles.map(({ name, secretName, memberOf = [] }) => ({
      name,
      logsIn: secretName !== undefined,
      password: secretName && passwordIn(secretName, snapshot.watchedSecret(secretName)).password,
      memberOf,
    })),
    databases: databases.map(({ name, owner, extensions = [] }) => ({ name, owner, extensions })),
  };
}

export function contentsObstacles({ set, watchedSecret }: Snapshot): string[] {
  return (set.spec.contents?.roles ?? []).flatMap(({ name, secretName }) => {
    const fault = secretName && passwordIn(secretName, watchedSecret(secretName)).fault;
    return fault ? [`The role ${name}: ${fault}`] : [];
  });
}

/** A new leader is not waited for where nothing is declared. */
export function contentsLeft(snapshot: Snapshot): Wait | undefined {
  const { observation } = memberNamed(snapshot, snapshot.record?.leader) ?? {};
  const { contentsVersion, contentsProblem } = observation ?? {};
  if (!observation || (contentsVersion === undefined && !snapshot.set.spec.contents)) return undefined;
  if (observation.keyringSerial === undefined && contentsVersion === undefined)
    return {
      reason: 'ContentsRejected',
      message: "The leader's agent is too old to make roles or databases. Restart the members.",
    };
  if (contentsVersion !== contentsVersionOf(snapshot))
    return { reason: 'Applying', message: 'Making the roles and databases.' };
  return contentsProblem === undefined
    ? undefined
    : { reason: 'ContentsRejected', message: `Cannot make the ${contentsProblem}.` };
}
