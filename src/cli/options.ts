/** Options that several commands share, and the parsers of their values. The placeholder of a value decides how it is completed. */
import { InvalidArgumentError, Option } from 'commander';
import { amountOf } from '../api/quantity.ts';
import { ENDPOINT_PATTERN, TIME_PATTERN } from '../api/repository.ts';
import { SERVICE_NAME } from '../api/schema.ts';
import type { ResourceFlags } from './flags.ts';

export const option = <T>(flags: string, help: string, parse?: (text: string, earlier: T) => T): Option =>
  parse ? new Option(flags, help).argParser(parse) : new Option(flags, help);

export const required = (one: Option): Option => one.makeOptionMandatory();

export const each = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export const names = (text: string, earlier: string[] = []): string[] => [...earlier, ...text.split(',')];

export function objectNames(text: string, earlier: string[] = []): string[] {
  if (text.split(',').every((name) => /^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/.test(name)))
    return [...new Set(names(text, earlier))];
  throw new InvalidArgumentError("Use only a-z, 0-9, '-' and '.', with commas between names.");
}

export function image(text: string): string {
  if (/^[a-z0-9][-\w.:@]*(\/[-\w.:@]+)*$/.test(text)) return text;
  throw new InvalidArgumentError(
    'Write it as in registry.example.com/team/name, with no scheme and no slash at the end.',
  );
}

export function count(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Write a whole number.');
  return Number(text);
}

export function port(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError('Write a number up to 65535.');
}

export function seconds(text: string): number {
  const parts = /^(?:(\d{1,4})d)?(?:(\d{1,6})h)?(?:(\d{1,7})m)?(?:(\d{1,9})s)?$/.exec(text === '0' ? '0s' : text);
  if (!parts || text === '')
    throw new InvalidArgumentError('Write a duration with its unit, such as 90s, 10m or 1h30m.');
  return [86_400, 3600, 60, 1].reduce((sum, unit, index) => sum + unit * Number(parts[index + 1] ?? 0), 0);
}

/** Timers hold about 24 days. */
export function timeout(text: string): number {
  const value = seconds(text);
  if (value < 1 || value > 21 * 86_400) throw new InvalidArgumentError('Write a duration from 1s to 21d.');
  return value;
}

function quantity(text: string): string {
  if (/^(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE]\d+)?$/.test(text)) return text;
  throw new InvalidArgumentError('Write a Kubernetes quantity, such as 10Gi, 512Mi or 100m.');
}

/** To Kubernetes 512 is bytes and 512m is half of one, which nobody means. */
export function bytes(text: string): string {
  if (amountOf(quantity(text)) >= 2 ** 20) return text;
  const number = Number.parseFloat(text);
  const guess = number > 0 ? `Did you mean ${number}${number < 64 ? 'Gi' : 'Mi'}?` : 'Write a size such as 512Mi.';
  throw new InvalidArgumentError(`That is less than 1Mi. ${guess}`);
}

export function version(text: string): string {
  if (/^\d+(\.\d+){0,3}$/.test(text)) return text;
  throw new InvalidArgumentError('Write numbers with dots between them, such as 15 or 15.20.');
}

export function clusterName(text: string): string {
  if (SERVICE_NAME.test(text)) return text;
  throw new InvalidArgumentError("Use only a-z, 0-9 and '-'. Start with a letter, and end with a letter or a digit.");
}

export function bucketUrl(text: string): { bucket: string; prefix?: string } {
  const [, bucket, prefix] = /^s3:\/\/([^/]+)(?:\/(.*))?$/.exec(text) ?? [];
  if (bucket !== undefined) return { bucket, prefix: prefix || undefined };
  throw new InvalidArgumentError('Write s3://BUCKET or s3://BUCKET/PREFIX. The server goes into --endpoint.');
}

export function endpoint(text: string): string {
  if (new RegExp(ENDPOINT_PATTERN).test(text)) return text;
  throw new InvalidArgumentError('Write the server alone, such as https://s3.example.com:9000.');
}

export function time(text: string): string {
  if (new RegExp(TIME_PATTERN).test(text)) return text;
  throw new InvalidArgumentError('Write a time with its zone, such as 2026-01-31T14:05:00Z.');
}

/** Values stay text, so 15.10 is never 15.1. The Engine's catalogue says what type each has. */
function assignments(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const split = text.indexOf('=');
  if (split < 1) throw new InvalidArgumentError('Write NAME=VALUE.');
  return { ...earlier, [text.slice(0, split)]: text.slice(split + 1) };
}

export const output = (...formats: string[]): Option =>
  option('-o, --output <format>', 'how to print').choices(formats);

export const component = (): Option => option('--component <component>', 'where the Cluster has several');

export const noWait = (): Option => option('--no-wait', 'return at once, and let it run');

export const parameters = (): Option =>
  option('--set <parameter=value>', "set one of the engine's parameters; may be repeated", assignments);

/** kubectl's two spellings are flags of their own, since an optional value would swallow the next word. */
export const dryRun = (): Option[] => [
  option('--dry-run', 'check it, and change nothing'),
  option('--dry-run=server', '').implies({ dryRun: true }).hideHelp(),
  option('--dry-run=client', 'only build the manifest, without a cluster').implies({ dryRun: 'client' }),
];

export const resources = (): Option[] => [
  option('--cpu <quantity>', "each member's CPU request, such as 500m", quantity),
  option('--memory <quantity>', "each member's memory request, such as 1Gi", bytes),
  option('--cpu-limit <quantity>', "each member's CPU limit", quantity),
  option('--memory-limit <quantity>', "each member's memory limit", bytes),
];

type Amounts = { cpu?: string; memory?: string } | undefined;

export function resourcesOf(flags: ResourceFlags): { requests: Amounts; limits: Amounts } | undefined {
  const amounts = (cpu?: string, memory?: string): Amounts => ((cpu ?? memory) ? { cpu, memory } : undefined);
  const [requests, limits] = [amounts(flags.cpu, flags.memory), amounts(flags.cpuLimit, flags.memoryLimit)];
  return (requests ?? limits) ? { requests, limits } : undefined;
}
