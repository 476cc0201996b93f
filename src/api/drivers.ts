/** All that the controllers know of a driver. How it talks to its engine is the agent's affair. */
import { z } from 'zod';
import type { ActionName, Actions } from './actions.ts';
import { actions } from './actions.ts';
import type { Durability } from './replication.ts';
import type { DeclaredRole, Role } from './roles.ts';
import { roles, withDefaults } from './roles.ts';
import type { CelRule } from './schema.ts';
import type { TlsTraits } from './tls.ts';

export const ROLE = { leader: 'leader', follower: 'follower', learner: 'learner' } as const;

export interface Traits {
  /** Whether Baton chooses the leader. If not, the engine does, or there is none. */
  isElectedByBaton: boolean;
  roles: Role[];
  actions: ActionName[];
  /** Strongest first. */
  durabilities: Durability[];
  reloadsParameters: boolean;
  /** Whether it puts a changed password in force: live, or by asking for a restart. */
  appliesPassword: boolean;
  /** Whether one member can found its group anew, when an engine that elects its own leader has lost its quorum. */
  canRefound?: boolean;
  /** Whether its members have no volume and no role, and are replaced by others. */
  isStateless?: boolean;
  /** Whether its members attach themselves to those of another set. */
  needsParent?: boolean;
  /** Whether a member's engine is asked before that member goes, and may object. */
  vetoes?: boolean;
  takesDocuments?: boolean;
  rebalances?: boolean;
  /** Whether it makes the databases and roles that a spec declares. */
  hasContents?: boolean;
  /** Unset if it takes none. With a log, it can be recovered to any time. */
  backups?: { from: 'leader' | 'follower' | 'followerIfAny'; hasLog: boolean };
  /** Unset if it takes no claims over. A scout reads them, and asks the old pods, before anything changes. */
  adoption?: 'scouted' | 'unread';
  /** Whether it can follow any primary that a Secret names. */
  replicates?: boolean;
  port?: number;
  /** Unset if it does not set TLS up for clients. */
  tls?: TlsTraits;
}

const leader: Role = { name: ROLE.leader, leader: true, voter: true, access: 'ReadWrite' };
const follower: Role = { name: ROLE.follower, leader: false, voter: true, access: 'ReadOnly' };
const learner: Role = { name: ROLE.learner, leader: false, voter: false, access: 'None' };

const electedByBaton = (port: number, ...durabilities: Durability[]): Traits => ({
  isElectedByBaton: true,
  roles: [leader, follower],
  actions: ['switchover'],
  durabilities,
  reloadsParameters: true,
  appliesPassword: true,
  adoption: 'scouted',
  port,
});

const broker = { isElectedByBaton: false, roles: [], durabilities: [], reloadsParameters: true, appliesPassword: true };
const mqtts = { scheme: 'mqtts', portOf: () => 8883 };
const emqx = { ...broker, takesDocuments: true, rebalances: true, port: 1883, tls: mqtts };
const nats = { ...broker, port: 4222, tls: { scheme: 'tls' } };
const rbd = { ...broker, actions: [], isStateless: true, reloadsParameters: false, appliesPassword: false };

const BUILT_IN = {
  postgres: {
    ...electedByBaton(5432, 'Required', 'Preferred', 'Async'),
    hasContents: true,
    replicates: true,
    backups: { from: 'followerIfAny', hasLog: true },
    tls: { scheme: 'postgresql', query: 'sslmode=require', isSeenByMembers: true },
  },
  valkey: {
    ...electedByBaton(6379, 'Async'),
    // A leader that sends a snapshot at the bucket's pace could meanwhile send none to a follower.
    backups: { from: 'follower', hasLog: false },
    tls: { scheme: 'rediss', portOf: (port) => port + 1, isSeenByMembers: true },
  },
  etcd: {
    isElectedByBaton: false,
    roles: [leader, { ...follower, access: 'ReadWrite' }, learner],
    actions: ['roleProbe', 'memberList', 'switchover', 'memberJoin', 'logSync', 'promote', 'memberLeave'],
    durabilities: ['Required'],
    reloadsParameters: false,
    appliesPassword: true,
    canRefound: true,
    adoption: 'scouted',
    backups: { from: 'followerIfAny', hasLog: false },
    port: 2379,
    // Given both schemes on one port, etcd 3.4 sometimes starts its TLS server on the plain listener.
    tls: { scheme: 'https', portOf: (port) => port + 3 },
  },
  nats: {
    ...nats,
    roles: [leader, { ...follower, access: 'ReadWrite' }],
    actions: ['roleProbe', 'memberList', 'switchover', 'logSync', 'memberLeave'],
    vetoes: true,
  },
  'nats-leaf': { ...nats, actions: ['drain'], isStateless: true, needsParent: true },
  emqx: { ...emqx, actions: ['memberList', 'memberLeave', 'drain', 'undrain'], vetoes: true },
  'emqx-replicant': { ...emqx, actions: ['drain', 'undrain'], isStateless: true, needsParent: true },
  'rbd-mirror': rbd,
  'rbd-admin': { ...rbd, takesDocuments: true },
} satisfies Record<string, Traits>;

type BuiltIn = keyof typeof BUILT_IN;
export type DriverName = BuiltIn | 'command';

const builtIn = Object.keys(BUILT_IN) as BuiltIn[];

/** How a MemberSet, or a component of an Engine, is driven. */
export const driving = {
  driver: z
    .enum([...builtIn, 'command'])
    .optional()
    .describe('How the agent talks to the engine. The default is command, which runs the actions.'),
  roles: roles.optional().describe('A built-in driver has its own, of which only the access can be changed.'),
  actions: actions.optional(),
  stateless: z
    .boolean()
    .optional()
    .describe('For the command driver: members have no volume and no role, and a rollout replaces them by others.'),
};

export interface Driving {
  driver?: DriverName;
  roles?: DeclaredRole[];
  actions?: Actions;
  stateless?: boolean;
}

export const driverOf = ({ driver }: Driving): DriverName => driver ?? 'command';

export function traitsOf({
  driver = 'command',
  roles: declared = [],
  actions: given = {},
  stateless,
}: Driving): Traits {
  if (driver === 'command') {
    const names = (Object.keys(given) as ActionName[]).filter((name) => given[name]);
    const common = { isElectedByBaton: false, durabilities: [], reloadsParameters: false, appliesPassword: false };
    const from = given.backup?.onFollower ? 'followerIfAny' : 'leader';
    const backups: Traits['backups'] = given.backup && !stateless ? { from, hasLog: false } : undefined;
    const adoption = stateless ? undefined : 'unread';
    return { ...common, roles: withDefaults(declared), actions: names, isStateless: stateless, backups, adoption };
  }
  const traits: Traits = BUILT_IN[driver];
  const adjusted = (role: Role): Role => ({
    ...role,
    access: declared.find(({ name }) => name === role.name)?.access ?? role.access,
  });
  return declared.length === 0 ? traits : { ...traits, roles: traits.roles.map(adjusted) };
}

export const IS_COMMAND = "(!has(self.driver) || self.driver == 'command')";

export function isDrivenBy(fits: (traits: Traits) => boolean): string {
  return `(has(self.driver) && self.driver in ${JSON.stringify(builtIn.filter((name) => fits(BUILT_IN[name])))})`;
}

export const IS_STATELESS = `((has(self.stateless) && self.stateless) || ${isDrivenBy((traits) => traits.isStateless === true)})`;

export const STATEFUL_DRIVERS = builtIn.filter((name) => !traitsOf({ driver: name }).isStateless);

function ownRolesOnly(name: BuiltIn): CelRule {
  const traits: Traits = BUILT_IN[name];
  if (traits.roles.length === 0)
    return {
      rule: `!has(self.driver) || self.driver != '${name}' || !has(self.roles) || size(self.roles) == 0`,
      message: `the ${name} driver has no roles: remove roles`,
    };
  const fits = (role: Role): string =>
    [
      `r.name == '${role.name}'`,
      `(!has(r.leader) || r.leader == ${role.leader})`,
      `(!has(r.voter) || r.voter == ${role.voter})`,
      ...(role.leader ? ["(!has(r.access) || r.access == 'ReadWrite')"] : []),
      ...(role.access === 'ReadWrite' ? [] : ["(!has(r.access) || r.access != 'ReadWrite')"]),
    ].join(' && ');
  const own = traits.roles.map((role) => `${role.name} (${role.voter ? 'voter' : 'no voter'}, ${role.access})`);
  return {
    rule: `!has(self.driver) || self.driver != '${name}' || !has(self.roles) || self.roles.all(r, ${traits.roles.map(fits).join(' || ')})`,
    message: `roles contradict the ${name} driver, whose roles are ${own.join(', ')}: remove roles, or only lower the access of those that do not lead`,
  };
}

export const drivingRules: CelRule[] = [
  {
    rule: `${IS_COMMAND} || !has(self.actions)`,
    message: 'a built-in driver has its own actions: remove driver or actions',
  },
  {
    rule: `!${IS_COMMAND} || !has(self.roles) || size(self.roles) == 0 || (has(self.actions) && has(self.actions.roleProbe))`,
    message: 'roles are learnt from actions.roleProbe: add it, or remove roles',
  },
  {
    rule: '!has(self.actions) || !has(self.actions.switchover) || (has(self.roles) && self.roles.exists(r, has(r.leader) && r.leader))',
    message: 'actions.switchover needs a role with leader: true',
  },
  {
    rule: `${IS_COMMAND} || !has(self.stateless)`,
    message: 'a built-in driver knows whether it is stateless: remove stateless',
  },
  {
    rule: '!has(self.stateless) || !self.stateless || ((!has(self.roles) || size(self.roles) == 0) && !(has(self.actions) && has(self.actions.memberList)))',
    message: 'stateless members have no roles and form no group: remove roles and actions.memberList, or stateless',
  },
  ...builtIn.map(ownRolesOnly),
];
