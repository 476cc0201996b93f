import { programName } from './invocation.ts';

/** Commands that kubectl has taught people to try. */
const ELSEWHERE: Record<string, string> = {
  delete: 'To delete a Cluster: kubectl delete bcl NAME',
  get: `Use \`${programName} list\`, or \`${programName} status NAME\` for one Cluster.`,
};

/** Commander's complaint, with what was probably meant in place of its guess by spelling. */
export function withHint(complaint: string, command?: string): string {
  const [first = ''] = complaint.split('\n');
  if (command === 'connect' && first.includes('unknown option'))
    return `${first}. The client's own arguments go after --, as in: ${programName} connect NAME -- ARGS`;
  const hint = Object.entries(ELSEWHERE).find(([word]) => first.endsWith(`unknown command '${word}'`))?.[1];
  return hint ? `${first}. ${hint}` : complaint.trim();
}
