import { parseArgs } from 'node:util';

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
/** Below this, a renewal could come before the last is in force. */
const MIN_LIFETIME_MS = 60_000;

const OPTIONS = {
  namespace: { type: 'string' },
  'agent-image': { type: 'string' },
  watch: { type: 'string', multiple: true },
  registry: { type: 'string' },
  'pull-secret': { type: 'string', multiple: true },
  'assigned-users': { type: 'boolean' },
  'max-concurrent-rollouts': { type: 'string' },
  'cluster-domain': { type: 'string', default: 'cluster.local' },
  'certificate-lifetime': { type: 'string', default: '365d' },
  'authority-lifetime': { type: 'string', default: '3650d' },
} as const;

export interface Flags {
  namespace: string;
  watched: string[];
  maxRollouts: number | undefined;
  installation: { agentImage: string; registry?: string; pullSecrets?: string[]; assignsUsers?: boolean };
  certificates: { lifetimeMs: number; authorityLifetimeMs: number; clusterDomain: string };
}

function lifetimeMs(flag: string, text: string): number {
  const [, count, unit] = /^(\d{1,5})([smhd])$/.exec(text) ?? [];
  const ms = Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
  if (ms >= MIN_LIFETIME_MS) return ms;
  throw new Error(`--${flag}: "${text}" is no lifetime. Write one of a minute or more, such as 90d or 12h`);
}

function rolloutLimit(text: string | undefined): number | undefined {
  if (text === undefined || /^[1-9]\d{0,5}$/.test(text)) return text === undefined ? undefined : Number(text);
  throw new Error(`--max-concurrent-rollouts: "${text}" is no limit. Write a whole number from 1 to 999999`);
}

export function parseFlags(args: string[]): Flags {
  const { values } = parseArgs({ args, options: OPTIONS });
  const { namespace, 'agent-image': agentImage, registry } = values;
  if (!namespace || !agentImage) throw new Error('usage: operator --namespace NAME --agent-image IMAGE');
  return {
    namespace,
    watched: [...new Set(values.watch)],
    maxRollouts: rolloutLimit(values['max-concurrent-rollouts']),
    installation: { agentImage, registry, pullSecrets: values['pull-secret'], assignsUsers: values['assigned-users'] },
    certificates: {
      lifetimeMs: lifetimeMs('certificate-lifetime', values['certificate-lifetime']),
      authorityLifetimeMs: lifetimeMs('authority-lifetime', values['authority-lifetime']),
      clusterDomain: values['cluster-domain'],
    },
  };
}
