/** What the server sends the page. A view is a set of named parts, and a message holds those that have changed. */
import type { MemberProgress } from '../api/operation.ts';
import type { PeerStatus, PoolStatus } from '../api/rbd-mirror.ts';
import type { Hint } from '../cli/invocation.ts';
import type { ComponentReport } from '../cli/status/report.ts';
import type { LeaderChange } from '../control/leader-change.ts';
import type { ImageFigures } from '../protocol/mirror.ts';

/** The worst first. */
export const SEVERITIES = ['down', 'degraded', 'stuck', 'risk', 'busy', 'well', 'stopped'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const HEARTBEAT_MS = 2000;

export interface Place {
  kind: string;
  namespace: string;
  name: string;
}

export const pathOf = ({ kind, namespace, name }: Place): string => `${kind}/${namespace}/${name}`;

export interface Finding {
  reason: string;
  message: string;
  since?: string;
  /** From the troubleshooting page. */
  advice?: string;
  needsYou: boolean;
}

export interface Verdict {
  severity: Severity;
  needsYou: boolean;
  problems: Finding[];
  /** What Baton is doing, or waits for. */
  work?: Finding;
}

export interface FleetRow extends Place {
  severity: Severity;
  needsYou: boolean;
  phase: string;
  engine: string;
  labels: string[];
  ready: number;
  members: number;
  headline?: Pick<Finding, 'reason' | 'message' | 'since'>;
}

export type Action = Hint;

export interface OperationRow {
  name: string;
  target: Place;
  verb?: string;
  state: string;
  members: MemberProgress[];
  progress?: string;
  message?: string;
  createdAt?: string;
  cancel?: string;
}

export interface BackupRow {
  name: string;
  target: Place;
  phase: string;
  message?: string;
  storedBytes?: number;
  createdAt?: string;
}

/** Of one target that has a repository. */
export interface Protection {
  target: Place;
  schedule?: string;
  count?: number;
  lastGoodAt?: string;
  earliest?: string;
  risk?: string;
  command: string;
}

export interface MirrorRow {
  target: Place;
  severity: Severity;
  peers: PeerStatus[];
  pools: PoolStatus[];
}

export type MemberState = 'leader' | 'serving' | 'draining' | 'restarting' | 'down' | 'gone';

/** Times are in milliseconds since 1970. Each span lasts until the next. */
export interface Timeline {
  lanes: { member: string; spans: { from: number; state: MemberState; revision?: string }[] }[];
  changes: (LeaderChange & { at: number })[];
}

export interface SubjectView extends FleetRow {
  verdict: Verdict;
  isPaused: boolean;
  components: (ComponentReport & { actions: Record<string, Action[]> })[];
  timeline: Timeline;
  operations: OperationRow[];
  protection?: Protection;
  backups: BackupRow[];
  mirror?: MirrorRow & { images?: (ImageFigures & { standing: string })[]; imageCount: number };
  events: { id: string; at?: string; isWarning: boolean; reason?: string; message?: string }[];
  hints: Action[];
  actions: Action[];
  notes: string[];
}

/** How far the page can be trusted. */
export interface Link {
  /** Unset for all of them. */
  namespace?: string;
  context?: string;
  isLoaded: boolean;
  /** Each says that what is shown may be out of date. */
  alarms: string[];
  notes: string[];
  startedAt: number;
  /** When the API server was out of reach. The last may have no end. */
  gaps: { from: number; until?: number }[];
}

export interface Views {
  fleet: Record<string, FleetRow>;
  operations: { rows?: OperationRow[]; total?: number };
  backups: { protections?: Protection[]; unprotected?: number; rows?: BackupRow[]; total?: number };
  mirrors: Record<string, MirrorRow>;
  subject: { subject?: SubjectView };
}

export interface Update {
  now: number;
  link: Link;
  changed: Record<string, unknown>;
  removed: string[];
}
