import type { Option } from 'commander';
import type { ImageVerb, VerbFields, VerbName } from '../api/operation.ts';
import { CliError } from './errors.ts';
import type { ResourceFlags, SubmitFlags } from './flags.ts';
import {
  bytes,
  component,
  count,
  names,
  option,
  parameters,
  required,
  resources,
  resourcesOf,
  seconds,
  version,
} from './options.ts';

export interface VerbFlags extends SubmitFlags, ResourceFlags {
  rate?: number;
  waitHealthCheck?: number;
  waitTakeover?: number;
  absoluteThreshold?: number;
  relativeThreshold?: string;
  ttl?: number;
  yes?: boolean;
  /** Lists for `restart`, and one name elsewhere. */
  component?: string & string[];
  member?: string & string[];
  candidate?: string;
  acceptDataLoss?: boolean;
  expectedEpoch?: number;
  replicas?: number;
  retire?: string[];
  size: string;
  volume?: string;
  version?: string;
  image?: string;
  set?: Record<string, string>;
  reset?: string[];
  pool: string;
  images?: string[];
  force?: boolean;
}

interface VerbCommand<Fields> {
  summary: string;
  example: string;
  options: Option[];
  /** Set where it has one kind of target. */
  only?: 'RbdMirror';
  editsSpec?: true;
  /** `member` gives the full name of a member that was named by its number. */
  fields(flags: VerbFlags, member: (name: string) => string): Fields;
}

const plain = (summary: string): VerbCommand<Record<string, never>> => ({
  summary,
  example: '',
  options: [],
  fields: () => ({}),
});

const onImages = (summary: string, force: string): VerbCommand<VerbFields[ImageVerb]> => ({
  summary,
  only: 'RbdMirror',
  example: '--pool rbd --images disk-1,disk-2',
  options: [
    required(option('--pool <pool>', 'the Ceph pool')),
    option('--images <names>', 'only these; the default is every mirrored image', names),
    option('--force', force),
  ],
  fields: ({ pool, images, force }) => ({
    pool,
    // As status shows them.
    images: images?.map((name) => (name.startsWith(`${pool}/`) ? name.slice(pool.length + 1) : name)),
    force,
  }),
});

function lacking(flags: string): never {
  throw new CliError(`nothing to change: give ${flags}`);
}

export const VERBS: { [Verb in VerbName]: VerbCommand<VerbFields[Verb]> } = {
  restart: {
    summary: 'Restart members one by one, the leader last',
    example: '--member 1,2',
    options: [
      option('--component <component>', 'only these components', names),
      option('--member <member>', 'only these members, by name or number', names),
    ],
    fields: (flags, member) => ({ components: flags.component, members: flags.member?.map(member) }),
  },
  switchover: {
    summary: 'Pass the lead to a follower, and lose no write',
    example: '--candidate 2',
    options: [component(), option('--candidate <member>', 'the next leader; the default is the fittest')],
    fields: ({ component, candidate }, member) => ({ component, candidate: candidate && member(candidate) }),
  },
  failover: {
    summary: 'Override a refused failover or a lost quorum',
    example: '--accept-data-loss',
    options: [
      component(),
      option('--candidate <member>', 'the next leader; the default has the most writes'),
      option('--accept-data-loss', 'go on although acknowledged writes may be lost'),
      option('--expected-epoch <number>', 'fail in any other epoch', count),
    ],
    fields: ({ component, candidate, acceptDataLoss, expectedEpoch }, member) => ({
      component,
      candidate: candidate && member(candidate),
      acceptDataLoss,
      expectedEpoch,
    }),
  },
  rebuild: {
    summary: "Replace a follower's volumes with a fresh copy",
    example: '--member 2',
    options: [required(option('--member <member>', 'the follower, by name or number'))],
    fields: (flags, member) => ({ member: member(flags.member ?? '') }),
  },
  scale: {
    editsSpec: true,
    summary: 'Change the number of members',
    example: '--replicas 5',
    options: [
      component(),
      option('--replicas <number>', 'how many members to run', count),
      option('--retire <member>', 'remove these members, by name or number', names),
    ],
    fields: ({ component, replicas, retire }, member) =>
      replicas === undefined && !retire
        ? lacking('--replicas or --retire')
        : { component, replicas, retire: retire?.map(member) },
  },
  resize: {
    editsSpec: true,
    summary: 'Change CPU and memory',
    example: '--cpu 2 --memory 4Gi',
    options: [component(), ...resources()],
    fields: (flags) => ({
      component: flags.component,
      resources: resourcesOf(flags) ?? lacking('--cpu, --memory, --cpu-limit or --memory-limit'),
    }),
  },
  expandVolume: {
    editsSpec: true,
    summary: "Grow every member's volume",
    example: '--size 50Gi',
    options: [
      component(),
      required(option('--size <quantity>', 'the new size', bytes)),
      option('--volume <name>', "which of a MemberSet's claim templates"),
    ],
    fields: ({ component, size, volume }) => ({ component, size, volume }),
  },
  upgrade: {
    editsSpec: true,
    summary: 'Move to a newer version',
    example: '--version 15.20',
    options: [
      option('--version <version>', 'the default is the newest of its major version', version),
      option('--image <image>', "for a MemberSet: the engine's new image"),
    ],
    fields: (flags) => ({ version: flags.version, image: flags.image }),
  },
  reconfigure: {
    editsSpec: true,
    summary: "Change the engine's parameters",
    example: '--set NAME=VALUE --reset OTHER',
    options: [component(), parameters(), option('--reset <parameter>', 'return these to their defaults', names)],
    fields: ({ component, set, reset }) =>
      (set ?? reset) ? { component, parameters: set, reset } : lacking('--set or --reset'),
  },
  stop: { ...plain('Remove the pods, and keep the volumes'), editsSpec: true },
  start: { ...plain('Start what was stopped'), editsSpec: true },
  rotateCredentials: plain('Give the application a new password'),
  rebalance: {
    summary: "Even out a broker's sessions",
    example: '--rate 100',
    options: [
      component(),
      option('--rate <number>', 'connections and sessions a second, from each member', count),
      option('--wait-health-check <duration>', 'for load balancers to notice', seconds),
      option('--wait-takeover <duration>', 'for clients to reconnect', seconds),
      option('--absolute-threshold <number>', 'a difference that counts as even; 1000 by default', count),
      option('--relative-threshold <ratio>', 'a ratio that counts as even; 1.1 by default'),
    ],
    fields: ({ component, rate, waitHealthCheck, waitTakeover, absoluteThreshold, relativeThreshold }) => ({
      component,
      connectionEvictionRate: rate,
      sessionEvictionRate: rate,
      waitHealthCheckSeconds: waitHealthCheck,
      waitTakeoverSeconds: waitTakeover,
      absoluteConnectionThreshold: absoluteThreshold,
      absoluteSessionThreshold: absoluteThreshold,
      relativeConnectionThreshold: relativeThreshold,
      relativeSessionThreshold: relativeThreshold,
    }),
  },
  promote: onImages(
    "Make an RbdMirror's images primary at this site",
    'do not wait for the other site; writes may be lost',
  ),
  demote: onImages("Make an RbdMirror's images read-only at this site", 'wait for no client, nor for the other site'),
  resync: onImages("Discard this site's images, and copy them anew", 'demote first, where both sites are primary'),
};

export const commandName = (verb: string): string => verb.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
