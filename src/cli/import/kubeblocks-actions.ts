/** A ReplicatedStateMachine's probe and actions, with the variables that they were written for. */
import { z } from 'zod';
import type { Field } from './field.ts';

const DEFAULT_IMAGE = 'busybox:latest';
/** One without an image takes that of the next. */
const ACTIONS = ['promote', 'logSync', 'memberLeave', 'memberJoin', 'switchover'];
const NEED_LIST = ['promote', 'memberLeave', 'memberJoin'];

const STEP_BY_STEP =
  'for step; do v_KB_RSM_LAST_STDOUT=$(sh -c "$step"); export v_KB_RSM_LAST_STDOUT; done; echo "$v_KB_RSM_LAST_STDOUT"';
const ETCD_ROLE =
  'status=$(etcdctl endpoint status); set -- $(echo "$status" | tr -d " " | tr , " "); case $5$6 in true*) echo "leader $7" ;; *true) echo "learner $7" ;; *) echo "follower $7" ;; esac';
const ETCD_MEMBERS = `etcdctl member list | sed -E 's|^[^/]*//([^.,:]+).*, |\\1 |; s/true$/learner/; s/false$/voter/'`;

const words = z.array(z.string());

function exec(command: string[], target: string): object {
  const variables = {
    KB_RSM_LEADER: 'BATON_LEADER',
    KB_RSM_LEADER_HOST: 'BATON_LEADER_HOST',
    KB_RSM_TARGET_HOST: target,
    KB_RSM_SERVICE_PORT: 'BATON_PORT',
  };
  const pairs = Object.entries(variables);
  const renamed = command.map((word) =>
    pairs.reduce((text, [old, own]) => text.replaceAll(`$(${old})`, `$(${own})`), word),
  );
  return { command: ['env', ...pairs.map(([old, own]) => `${old}=$(${own})`), ...renamed] };
}

function roleProbeOf(probe: Field, isEtcd: boolean, tools: string | undefined): object | undefined {
  const steps = probe.at('customHandler').items();
  if (steps.length === 0 && !isEtcd)
    return probe.leave("only etcd's built-in probe is known. Write a customHandler, or use a Cluster.");
  const image = steps[0] ? (steps[0].at('image').text() ?? DEFAULT_IMAGE) : tools;
  for (const step of steps) step.at('image').grant([image], `every step runs in ${image}.`);
  const scripts = steps.map((step) => step.at('command').take(words)?.join(' ') ?? '');
  probe.at('roleUpdateMechanism').whole();
  probe.at('initialDelaySeconds').grant([0]);
  probe.at('successThreshold').grant([1]);
  probe.at('failureThreshold').grant([3]);
  return {
    image,
    exec: steps[0]
      ? exec(['sh', '-ec', STEP_BY_STEP, 'roleProbe', ...scripts], 'BATON_HOST')
      : { command: ['sh', '-ec', ETCD_ROLE] },
    periodSeconds: probe.at('periodSeconds').count() ?? 2,
    timeoutSeconds: probe.at('timeoutSeconds').count() ?? 1,
  };
}

export function actionsOf(spec: Field): { roleProbe?: object } {
  const handler = spec.at('roleProbe', 'builtinHandlerName');
  const isEtcd = handler.value === 'etcd';
  if (isEtcd) handler.whole();
  const given = ACTIONS.map((name) => spec.at('membershipReconfiguration', `${name}Action`));
  const images = given.map((action) => action.at('image').text());
  const tools = images.findLast(Boolean);
  if (isEtcd) handler.remark(`the probe needs sh and etcdctl in ${tools ?? "the engine's image"}.`);
  const actions = ACTIONS.map((name, index) => {
    const action = given[index];
    if (!action?.isSet) return [name, undefined];
    if (NEED_LIST.includes(name) && !isEtcd)
      return [name, action.leave('Baton judges it by the action memberList. Write that, and then add this.')];
    const command = action.at('command').take(words) ?? [];
    if (/\$\(KB_RSM_(USERNAME|PASSWORD)\)/.test(command.join()))
      action.remark('Baton puts no credential into an argument. Read it from the environment.');
    const image = images.slice(index).find(Boolean) ?? DEFAULT_IMAGE;
    return [name, { image, exec: exec(command, name === 'logSync' ? 'BATON_HOST' : 'BATON_TARGET_HOST') }];
  });
  const lists = isEtcd && actions.some(([name, action]) => action && NEED_LIST.includes(name as string));
  return {
    roleProbe: roleProbeOf(spec.at('roleProbe'), isEtcd, tools),
    ...(lists && { memberList: { image: tools, exec: { command: ['sh', '-ec', ETCD_MEMBERS] } } }),
    ...(Object.fromEntries(actions) as object),
  };
}
