/** What the engine and its actions are told. docs/engines/writing-an-engine.md lists it for authors. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DriverContext } from '../../agent/driver.ts';
import { ifThere } from '../../agent/files.ts';
import type { Assignment, Colleague } from '../../protocol/messages.ts';

export const LOOPBACK = '127.0.0.1';

export type Variables = Record<string, string>;

export interface Credentials {
  username: string;
  password: string;
}

const ordinalOf = (member: string): string => /-(\d+)$/.exec(member)?.[1] ?? '';
const inOrder = (members: string[]): string =>
  members.toSorted((a, b) => Number(ordinalOf(a)) - Number(ordinalOf(b))).join(' ');
const hostOf = (member: string, { domain }: DriverContext): string => member && `${member}.${domain}`;

export const parametersFile = ({ runDirectory }: DriverContext): string => join(runDirectory, 'parameters');

/** One `name=value` a line, whatever the two hold. */
export function parameterLines({ startupParameters }: DriverContext): string {
  const escaped = (text: string): string =>
    text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('\r', '\\r');
  return Object.entries(startupParameters)
    .map(([name, value]) => `${escaped(name).replaceAll('=', '\\=')}=${escaped(value)}\n`)
    .join('');
}

/** These hold for as long as the engine runs, or are meant for its first start. None is a secret. */
export function memberVariables(context: DriverContext, { roster }: Assignment): Variables {
  const { member } = context;
  return {
    BATON_MEMBER: member,
    BATON_DOMAIN: context.domain,
    BATON_PARENT_DOMAIN: context.parentDomain ?? '',
    BATON_HOST: hostOf(member, context),
    BATON_ORDINAL: ordinalOf(member),
    BATON_PORT: context.port === 0 ? '' : String(context.port),
    BATON_DATA_DIRECTORY: context.dataDirectory,
    BATON_RUN_DIRECTORY: context.runDirectory,
    BATON_KEYRING_DIRECTORY: context.keyringDirectory,
    BATON_PARAMETERS_FILE: parametersFile(context),
    BATON_DATASET: roster.datasetId,
    BATON_MEMBERS: inOrder(Object.keys(roster.seats)),
    BATON_FOUNDERS: inOrder(roster.founders),
    BATON_JOINING: String(!roster.seats[member]?.isFounder),
  };
}

export function actionVariables(context: DriverContext, assignment: Assignment, target = ''): Variables {
  const { leader = '' } = assignment.roster;
  return {
    ...memberVariables(context, assignment),
    BATON_LEADER: leader,
    BATON_LEADER_HOST: hostOf(leader, context),
    BATON_TARGET: target,
    BATON_TARGET_HOST: hostOf(target, context),
    BATON_TARGET_ORDINAL: ordinalOf(target),
  };
}

export function recipientVariables(recipients: Colleague[]): Variables {
  return { BATON_RECIPIENTS: recipients.map(({ address }) => address).join(' ') };
}

export async function mountedCredentials({ credentialsDirectory }: DriverContext): Promise<Credentials> {
  const read = async (key: string): Promise<string> =>
    (await ifThere(readFile(join(credentialsDirectory, key), 'utf8'))) ?? '';
  return { username: await read('username'), password: await read('password') };
}

export function credentialVariables({ username, password }: Credentials): Variables {
  // Node would refuse it too, in words that quote the value.
  if (`${username}${password}`.includes('\0'))
    throw new Error('the credentials hold a NUL character: change their Secret');
  return {
    BATON_USERNAME: username,
    BATON_PASSWORD: password,
    BATON_BASIC_AUTH: password && Buffer.from(`${username}:${password}`).toString('base64'),
  };
}

export const inJsonString = (value: string): string => JSON.stringify(value).slice(1, -1);

/** Replaces each `$(NAME)` once, so a value is never read as a template. An unknown name stays, as in Kubernetes. */
export function substitute(template: string, variables: Variables, escape = (value: string): string => value): string {
  return template.replaceAll(/\$\((\w+)\)/g, (reference, name: string) =>
    Object.hasOwn(variables, name) ? escape(variables[name] ?? '') : reference,
  );
}
