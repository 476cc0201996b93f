import { z } from 'zod';
import type { Actions } from '../api/actions.ts';
import type { LeaderRecord } from '../api/record.ts';
import { leaderRecord, lineage, position } from '../api/record.ts';
import { access } from '../api/roles.ts';
import { roster } from '../api/roster.ts';
import { listener, rebalancing } from '../api/tiers.ts';
import { backupOrder, backupReport, recoveryOrder } from './backups.ts';
import { source, sourceStanding } from './source.ts';

/** Both sides ignore fields that they do not know, so this rises only when a field changes its meaning. */
export const PROTOCOL_VERSION = 1;
/** How often an agent measures its volume. */
export const MEASURE_EVERY_MS = 2000;
export const HEARTBEAT_MS = 500;
/** Below the shortest detection, which is as old as an observation may be for anything to be done on its word. */
const FOLLOWER_HEARTBEAT_MS = 1500;

/** Heartbeats are most of what an idle operator does, and no failover waits for a follower to be missed. */
export const heartbeatMsOf = (observation: Observation | undefined): number =>
  observation?.state === 'follower' && observation.streaming ? FOLLOWER_HEARTBEAT_MS : HEARTBEAT_MS;

/** An agent outlives many operators. It stores and hands back all of a record, whatever it understands of it. */
const anyRecord = leaderRecord
  .extend({ change: z.looseObject({ kind: z.string(), from: z.string() }) })
  .loose() as z.ZodType as z.ZodType<LeaderRecord>;

const orderedContents = z.object({
  /** Differs whenever anything else here does. */
  version: z.string(),
  /** A role that logs in, and comes without a password, keeps the one that it has. */
  roles: z.array(
    z.object({ name: z.string(), logsIn: z.boolean(), password: z.string().optional(), memberOf: z.array(z.string()) }),
  ),
  databases: z.array(z.object({ name: z.string(), owner: z.string().optional(), extensions: z.array(z.string()) })),
});
export type OrderedContents = z.infer<typeof orderedContents>;

/** An order is the whole intent and not a step towards it, so it may be lost, repeated or overtaken. */
export const order = z.object({
  /** Differs whenever anything else here does. */
  id: z.string(),
  record: anyRecord,
  upstream: z.object({ host: z.string(), address: z.string().optional() }).optional(),
  /** The MemberSet generation that the settings below come from. */
  generation: z.number(),
  parameters: z.record(z.string(), z.string()),
  detectionSeconds: z.number(),
  password: z.string().optional(),
  /** The resourceVersion of the Secret that the password is from. */
  passwordVersion: z.string().optional(),
  /** Only the leader gets them, and no volume stores them. */
  contents: orderedContents.optional(),
  /** Whether the engine keeps its log until that is archived. Unlike `backup`, it is stored. */
  archives: z.boolean().optional(),
  backup: backupOrder.optional(),
  recovery: recoveryOrder.optional(),
  /** In epoch 0, the server to follow. Without one the member is sealed. */
  source: source.optional(),
});
export type Order = z.infer<typeof order>;

const peer = z.object({ name: z.string(), isVoter: z.boolean() });
export type Peer = z.infer<typeof peer>;

/** A member of this set or of its parent. Only one with a volume has a host that outlasts its pod. */
const colleague = z.object({ name: z.string(), address: z.string(), host: z.string().optional() });
export type Colleague = z.infer<typeof colleague>;

const leave = z.object({
  /** Differs whenever anything else here does. */
  id: z.string(),
  /** Only the pod that it names obeys it. */
  podUid: z.string(),
  /** Whether it leaves the set, and is not only restarted. */
  isForGood: z.boolean(),
  /** The other members of its set that are going, or are down. */
  absent: z.array(z.string()),
  /** The members that the set is to have in the end. */
  staying: z.array(z.string()),
  drain: z.object({ recipients: z.array(colleague), isReversible: z.boolean() }).optional(),
});
export type Leave = z.infer<typeof leave>;

const rebalance = z.object({ id: z.string(), settings: rebalancing, among: z.array(colleague) });
export type Rebalance = z.infer<typeof rebalance>;

const configDocument = z.object({ secret: z.string(), key: z.string(), text: z.string() });
export type ConfigDocument = z.infer<typeof configDocument>;

/** The order of a member whose leader Baton does not elect. */
export const assignment = z.object({
  id: z.string(),
  roster: roster.loose() as z.ZodType as typeof roster,
  generation: z.number(),
  roles: z.array(z.object({ name: z.string(), leader: z.boolean(), voter: z.boolean(), access })),
  actions: z.looseObject({}) as z.ZodType as z.ZodType<Actions>,
  /** The engine's own list of its members, as the operator last heard it. */
  peers: z.array(peer).optional(),
  /** Whether a leader whose pod is being deleted can expect a handover. */
  handsOver: z.boolean(),
  /** Whether a member whose pod is being deleted can expect to be drained. */
  drainsOnExit: z.boolean().optional(),
  /** Set while this member is being cleared to go. */
  leave: leave.optional(),
  rebalance: rebalance.optional(),
  /** Those that need no restart. */
  parameters: z.record(z.string(), z.string()).optional(),
  /** In the order of configFrom, and by key. Unset while one is missing, and in an assignment that is resumed. */
  documents: z.array(configDocument).optional(),
  documentsVersion: z.string().optional(),
  password: z.string().optional(),
  passwordVersion: z.string().optional(),
  backup: backupOrder.optional(),
  recovery: recoveryOrder.optional(),
  /** Set for the one member that is to take the lead from a pod that is being adopted. */
  source: source.optional(),
});
export type Assignment = z.infer<typeof assignment>;

export const dataState = z.enum([
  'empty',
  /** Files that Baton did not make. They are left alone. */
  'foreign',
  /** Part of the way through an initialisation, a rewind or a copy. */
  'broken',
  /** Rewound or copied, and not yet consistent. */
  'catching-up',
  'intact',
]);

const seal = z.object({
  position,
  lineage,
  /** After a crash: the log reaches this far, and may lack any write that came later. */
  isFloor: z.boolean().optional(),
});
export type Seal = z.infer<typeof seal>;

const outcome = { state: z.enum(['running', 'succeeded', 'failed']), output: z.string() };

/** How far a member has got with an order to leave. */
const clearance = z.object({
  /** The order that this answers. */
  leaveId: z.string().optional(),
  /** Why it may not go now. It can arise at any stage. */
  objection: z.string().optional(),
  /** Unset while it takes clients as usual. */
  drain: z.enum(['draining', 'drained', 'undoing']).optional(),
  /** What keeps the drain from going on. */
  problem: z.string().optional(),
  /** How many sessions it had when the drain began. */
  sessions: z.number().optional(),
});
export type Clearance = z.infer<typeof clearance>;

export const observation = z.object({
  podUid: z.string(),
  volumeId: z.string(),
  /** The record on the volume. `state`, `fenced` and `seal` speak of its epoch. */
  record: anyRecord.optional(),
  /** The last order received, and the last generation whose settings are in force. */
  orderId: z.string().optional(),
  generation: z.number().optional(),
  /** The resourceVersion of the Secret whose password the engine now asks for. */
  passwordVersion: z.string().optional(),
  data: dataState,
  engine: z.enum(['stopped', 'up', 'hung', 'crashed']),
  state: z.enum(['changing', 'sealed', 'leader', 'follower', 'running']),
  /** It accepts and acknowledges no write. */
  fenced: z.boolean(),
  /** Where its log ends. Unset means unknown. */
  seal: seal.optional(),
  ready: z.boolean(),
  /** A follower receives its leader's log. */
  streaming: z.boolean(),
  /** Whom a leader streams to, and which of them are close enough to take over at once. */
  followers: z.array(z.string()),
  closeFollowers: z.array(z.string()),
  /** The serial of the last record whose rule is in force and covers every earlier write. */
  confirmedSerial: z.number().optional(),
  prepared: z.boolean(),
  leaving: z.boolean(),
  needsRestart: z.boolean(),
  activity: z.string().optional(),
  problem: z.string().optional(),
  rejectedParameters: z.string().optional(),
  /** Of the file system that holds its data: the size, how much is used in steps of 5, and what that leaves. */
  volumeBytes: z.number().optional(),
  usedPercent: z.number().optional(),
  room: z.enum(['enough', 'little', 'none']).optional(),
  /** Whether it has grown since this agent started. */
  hasGrown: z.boolean().optional(),
  /** Of the contents that a leader has last tried to provide, and what it could not. */
  contentsVersion: z.string().optional(),
  contentsProblem: z.string().optional(),
  /** Of the keyring that its engine has been given. Unset if the agent takes no `rekey`. */
  keyringSerial: z.number().optional(),
  /** Its engine can take that keyring only by a restart. */
  hasStaleKeyring: z.boolean().optional(),
  /** Unset if the agent is too old to take any. */
  backups: backupReport.optional(),
  ...sourceStanding.shape,

  /** These are of a member whose leader Baton does not elect. First, the roster on the volume. */
  roster: assignment.shape.roster.optional(),
  role: z.string().optional(),
  term: position.optional(),
  peers: z.array(peer).optional(),
  /** Why there is no list of peers, where there should be one. */
  listProblem: z.string().optional(),
  /** Why it is not prepared to take the lead, although it was asked to be. */
  lag: z.string().optional(),
  /** Whether it has been ready since its engine last started. */
  hasServed: z.boolean().optional(),
  /** How many entries it knows to be committed. Set only while it has no leader, when that does not move. */
  position: position.optional(),
  /** The serial of the last refounding that this volume carried out, or 0. Unset if the agent can do none. */
  refounded: z.number().optional(),
  task: z.object({ id: z.number(), ...outcome }).optional(),
  rebalance: z.object({ id: z.string(), ...outcome }).optional(),
  listeners: z.array(listener).optional(),
  /** What it leads, where each part of the data has a leader of its own and no role says so. */
  leads: z.array(z.string()).optional(),
  /** For the controller of the set's owner. The MemberSet controller passes it over. */
  report: z.unknown().optional(),
  /** Why it takes no new clients, by its engine's own account. Either this or a drain makes its pod unready. */
  refusal: z.string().optional(),
  clearance: clearance.optional(),
  /** It has begun a drain that cannot be undone, so its pod has to be replaced. */
  isSpent: z.boolean().optional(),
  /** Of the documents that its engine has taken or refused. */
  documentsVersion: z.string().optional(),
  /** Why the latest settings have been neither taken nor refused. */
  configurationProblem: z.string().optional(),
});
export type Observation = z.infer<typeof observation>;

export const isWithdrawn = (seen: Observation | undefined): boolean =>
  seen?.refusal !== undefined || seen?.clearance?.drain !== undefined;

export const toAgent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('obey'), order }),
  z.object({ type: z.literal('prepare'), epoch: z.number() }),
  z.object({ type: z.literal('assign'), assignment }),
  z.object({ type: z.literal('confirmCaughtUp') }),
  z.object({ type: z.literal('rekey'), files: z.record(z.string(), z.string()) }),
]);
export type ToAgent = z.infer<typeof toAgent>;

export const fromAgent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('observation'), protocol: z.number(), observation }),
  z.object({ type: z.literal('heartbeat') }),
]);
export type FromAgent = z.infer<typeof fromAgent>;
