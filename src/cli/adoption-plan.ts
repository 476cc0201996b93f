import type { Adoptee, Adoption } from '../api/bootstrap.ts';
import { hasBegun } from '../api/bootstrap.ts';
import { LABEL } from '../api/names.ts';
import { listOf } from '../base/wording.ts';
import { table } from './output/table.ts';
import { hanging, paint, printable, screenWidth, wrap } from './output/text.ts';

const SERVES = { leader: 'the leader', followers: 'the followers', all: 'every member' };

function section(title: string, entries: string[], markOf: (index: number) => string = () => '-'): string[] {
  const lines = entries.flatMap((entry, index) => hanging(`  ${markOf(index)} `, entry));
  return lines.length > 0 ? ['', paint('bold', title), ...lines] : [];
}

function stepsOf({ statefulSet, members, leader, services, unlabelled = [] }: Adoption, consent: string): string[] {
  const last = members.filter(({ name }) => name === leader);
  const replace = ({ name, pod, claims }: Adoptee): string =>
    `${pod ? `Evict pod ${pod.name}${name === leader ? ', which leads,' : ''} and start` : 'Start'} ${name} on ${listOf(claims.map((claim) => claim.name))}.`;
  return [
    ...(unlabelled.length > 0
      ? [`Put the label ${LABEL.adopt}=${consent} on ${listOf(unlabelled.map(({ kind, name }) => `${kind} ${name}`))}.`]
      : []),
    ...(statefulSet ? [`Delete StatefulSet ${statefulSet.name}, and leave its pods running.`] : []),
    ...[...members.filter(({ name }) => name !== leader).toReversed(), ...last].map(replace),
    ...services.map(({ name, serves }) => `Have Service ${name} select ${SERVES[serves]}, as soon as that can serve.`),
  ];
}

export function describeAdoption(adoption: Adoption, name: string): string[] {
  const { message, members, leader, obstacles = [], notes = [] } = adoption;
  const rows = members.map(({ name: member, pod, claims, directory, user }) =>
    [
      member,
      pod?.name,
      claims.map((claim) => claim.name).join(','),
      directory,
      user,
      member === leader ? 'yes' : undefined,
    ].map((cell) => printable(String(cell ?? '-'))),
  );
  const heading = hasBegun(adoption)
    ? message
    : `${name} has adopted nothing yet. ${obstacles.length > 0 ? 'It cannot, as things stand.' : 'Nothing stands in the way.'}`;
  return [
    ...wrap(printable(heading), screenWidth()),
    ...(rows.length > 0 ? ['', ...table([['MEMBER', 'OLD POD', 'CLAIM', 'DATA', 'UID', 'LEADS'], ...rows])] : []),
    ...section(
      'Steps',
      hasBegun(adoption) || rows.length === 0 ? [] : stepsOf(adoption, name),
      (index) => `${index + 1}.`,
    ),
    ...section('Notes', notes),
    ...section('Obstacles', obstacles),
  ];
}
