import type { Cluster } from '../api/cluster.ts';
import { traitsOf } from '../api/drivers.ts';
import type { Engine } from '../api/engine.ts';
import { listOf } from '../base/wording.ts';

const choiceOf = (choices: string[]): string => (choices.length > 0 ? `Write ${listOf(choices, 'or')}.` : 'Remove it.');

/** What is wrong with `roles` and `databases`. The agent still refuses whatever exists and is not Baton's. */
export function contentsFaults({ spec }: Cluster, engine: Engine): string[] {
  const { roles = [], databases = [] } = spec;
  if (roles.length + databases.length === 0) return [];
  const holder = Object.values(engine.spec.components).find((component) => traitsOf(component).hasContents);
  if (!holder) return [`spec.${roles.length > 0 ? 'roles' : 'databases'}: this engine has none. Remove them.`];
  const { extensions: offered = [], grantableRoles = [], application } = holder;
  const owners = [...(application ? [application.username] : []), ...roles.map(({ name }) => name)];
  const unknown = (path: string, what: string, given: string[], choices: string[]): string[] =>
    given.filter((one) => !choices.includes(one)).map((one) => `${path}: "${one}" is ${what}. ${choiceOf(choices)}`);
  return [
    ...roles.flatMap(({ name, memberOf = [] }, index) => [
      ...(name === application?.username
        ? [`spec.roles[${index}].name: that is the application's user. Use spec.credentials.`]
        : []),
      ...unknown(`spec.roles[${index}].memberOf`, 'no role that may be granted', memberOf, [
        ...owners.filter((one) => one !== name),
        ...grantableRoles,
      ]),
    ]),
    ...databases.flatMap(({ owner, extensions = [] }, index) => [
      ...unknown(`spec.databases[${index}].owner`, 'no declared role', owner === undefined ? [] : [owner], owners),
      ...unknown(`spec.databases[${index}].extensions`, "not on the Engine's list", extensions, offered),
    ]),
  ];
}
