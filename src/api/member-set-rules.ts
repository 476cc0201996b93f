/** What the API server checks of a MemberSet across its fields. A rule for one field stands beside that field. */
import { drivingRules, IS_COMMAND, IS_STATELESS, isDrivenBy, ROLE } from './drivers.ts';
import { durability, MAX_REPLICAS } from './replication.ts';
import type { CelRule } from './schema.ts';
import { serviceSafeName } from './schema.ts';
import { statelessUpdate } from './tiers.ts';

const claimNames = (spec: string): string =>
  `(has(${spec}.volumeClaimTemplates) ? ${spec}.volumeClaimTemplates.map(t, t.metadata.name) : [])`;
const drains = `(${isDrivenBy((traits) => traits.actions.includes('drain'))} || (has(self.actions) && has(self.actions.drain)))`;
const isElectedByBaton = isDrivenBy((traits) => traits.isElectedByBaton);

const startsBy = (way: string): string => `(has(self.bootstrap) && has(self.bootstrap.${way}))`;

export const specRules: CelRule[] = [
  ...drivingRules,
  {
    rule: "(has(self.driver) ? self.driver : 'command') == (has(oldSelf.driver) ? oldSelf.driver : 'command')",
    message: 'driver cannot change: create another MemberSet',
  },
  {
    rule: `${claimNames('self')} == ${claimNames('oldSelf')}`,
    message: 'claim templates cannot be added, removed, renamed or reordered: create another MemberSet',
  },
  {
    rule: `size(${claimNames('self')}) > 0 || ${IS_STATELESS} || (${IS_COMMAND} && !(has(self.actions) && has(self.actions.memberLeave)))`,
    message: 'a set with a built-in driver or a memberLeave action needs a volume: add one to volumeClaimTemplates',
  },
  {
    rule: '(has(self.stateless) && self.stateless) == (has(oldSelf.stateless) && oldSelf.stateless)',
    message: 'stateless cannot change: create another MemberSet',
  },
  {
    rule: `!${IS_STATELESS} || size(${claimNames('self')}) == 0`,
    message: 'a stateless set has no volumes: remove volumeClaimTemplates',
  },
  {
    rule: `!has(self.storage) || size(${claimNames('self')}) > 0`,
    message: 'this set has no volumes: remove storage',
  },
  {
    rule: `${IS_STATELESS} || !has(self.replicas) || (self.replicas >= 1 && self.replicas <= ${MAX_REPLICAS})`,
    message: `replicas must be 1 to ${MAX_REPLICAS} unless the set is stateless: to run no members, set stopped`,
  },
  {
    rule: `${IS_STATELESS} || !has(self.update) || !(${Object.keys(statelessUpdate)
      .map((field) => `has(self.update.${field})`)
      .join(' || ')})`,
    message: 'update.maxSurge, maxUnavailable and revisionHistoryLimit are for stateless sets: use update.strategy',
  },
  {
    rule: `!${IS_STATELESS} || !has(self.update) || !has(self.update.strategy)`,
    message: 'a stateless set has no update.strategy: use update.maxSurge and maxUnavailable',
  },
  {
    rule: `${drains} || !has(self.update) || !has(self.update.drainDeadlineSeconds)`,
    message: 'this set does not drain: remove update.drainDeadlineSeconds, or add actions.drain',
  },
  {
    rule: `${IS_STATELESS} || !has(self.dependsOn)`,
    message: 'only a stateless set can depend on another: remove dependsOn',
  },
  {
    rule: `has(self.dependsOn) || !${isDrivenBy((traits) => traits.needsParent === true)}`,
    message: 'this driver attaches its members to those of another set: name that set in dependsOn',
  },
  {
    rule: 'has(self.dependsOn) == has(oldSelf.dependsOn) && (!has(self.dependsOn) || self.dependsOn == oldSelf.dependsOn)',
    message: 'dependsOn cannot change: create another MemberSet',
  },
  {
    rule: `${isDrivenBy((traits) => traits.takesDocuments === true)} || !has(self.configFrom) || size(self.configFrom) == 0`,
    message: 'this driver takes no documents: remove configFrom, and use parameters',
  },
  {
    rule: `${isDrivenBy((traits) => traits.tls !== undefined)} || !has(self.tls)`,
    message: 'this driver does not set TLS up for clients: remove tls',
  },
  {
    rule: '!has(self.dependsOn) || !has(self.tls) || !(has(self.tls.secretName) || has(self.tls.services))',
    message: 'this set has the certificate of the one that it depends on: move tls.secretName and tls.services there',
  },
  {
    rule: `${isDrivenBy((traits) => traits.hasContents === true)} || !has(self.contents)`,
    message: 'this driver makes no databases or roles: remove contents',
  },
  {
    rule: `!(has(self.backup) || ${startsBy('recovery')}) || ${isDrivenBy((traits) => traits.backups !== undefined)} || (has(self.actions) && has(self.actions.backup))`,
    message:
      'this driver takes no backups: remove backup and bootstrap.recovery, or add actions.backup and actions.restore',
  },
  {
    rule: `!${startsBy('recovery')} || has(self.bootstrap.recovery.repository) || has(self.backup)`,
    message: 'a recovery needs a repository: add bootstrap.recovery.repository, or backup',
  },
  {
    rule: `!${startsBy('adopt')} || (size(${claimNames('self')}) > 0 && (${IS_COMMAND} || ${isDrivenBy((traits) => traits.adoption !== undefined)}))`,
    message: 'this set cannot take claims over, for its driver or for want of a volume: remove bootstrap.adopt',
  },
  {
    rule: `!${startsBy('replicate')} || ${isDrivenBy((traits) => traits.replicates === true)}`,
    message: 'this driver follows no server outside Baton: remove bootstrap.replicate',
  },
  {
    rule: 'has(self.port) == has(oldSelf.port) && (!has(self.port) || self.port == oldSelf.port)',
    message: 'port cannot change: create another MemberSet',
  },
  {
    rule: `!has(self.durability) || ${durability.options.map((one) => `(self.durability == '${one}' && ${isDrivenBy((traits) => traits.durabilities.includes(one))})`).join(' || ')}`,
    message: 'the driver does not offer this durability: remove it to get the strongest that it has',
  },
  {
    rule: `${isElectedByBaton} || !has(self.failover) || !has(self.failover.mode) || self.failover.mode == 'Automatic'`,
    message: 'Baton does not elect the leader of this engine, so it cannot hold a failover back: remove failover.mode',
  },
  {
    rule: `${isDrivenBy((traits) => traits.reloadsParameters)} || !has(self.parameters) || size(self.parameters) == 0`,
    message: 'this driver reads parameters only at a start: move them to startupParameters',
  },
  {
    rule: `!has(self.services) || self.services.all(s, !has(s.roles) || s.roles.all(n, ${IS_COMMAND} ? has(self.roles) && self.roles.exists(r, r.name == n) : n in ${JSON.stringify(Object.values(ROLE))}))`,
    message: 'a service selects a role that is not declared: add it to roles, or correct its name',
  },
];

/** These need the set's name, which a rule on the spec cannot see. */
export const objectRules: CelRule[] = [
  ...serviceSafeName('MemberSet', 55),
  {
    rule: "!has(self.spec.retire) || self.spec.retire.all(m, m.matches('-(0|[1-9][0-9]*)$') && m.substring(0, m.lastIndexOf('-')) == self.metadata.name)",
    message: "spec.retire names a pod that is no member: write the MemberSet's name, a '-' and the member's number",
  },
  {
    rule: '!has(self.spec.dependsOn) || self.spec.dependsOn != self.metadata.name',
    message: 'spec.dependsOn names this very set: name the one that it needs',
  },
  {
    rule: '!has(self.spec.services) || size(self.metadata.name) + ([0] + self.spec.services.map(s, size(s.name))).max() < 63',
    message: "spec.services has a name that is too long: with the MemberSet's it may have 62 characters",
  },
];
