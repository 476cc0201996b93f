/** Reads one claim before an adoption, in the engine's own image. The claim is mounted read-only. */
import { existsSync, lstatSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { messageOf } from '../base/logger.ts';
import { listOf } from '../base/wording.ts';
import { PATH } from '../protocol/pod-layout.ts';
import type { ScoutErrand, ScoutReport } from '../protocol/scouting.ts';
import { refused, REPORT, SCOUT_ENV, scoutErrand } from '../protocol/scouting.ts';
import type { Login } from '../protocol/source.ts';
import { env } from './context.ts';
import { NOT_DATA } from './inheritance.ts';

const MAX_DEPTH = 4;
const MAX_DIRECTORIES = 2000;
const DEADLINE_MS = 300_000;

export interface Scouting extends Pick<ScoutErrand, 'parameters'> {
  directory: string;
  command: string[];
  /** The old pod, with its administrator's login. */
  server: Login | undefined;
  /** The one that Baton would put in force. */
  applicationPassword: string | undefined;
}

/** Each obstacle and note is a sentence or two, with what to do about it. */
export type Findings = Omit<ScoutReport, 'directory' | 'user'>;

/** One engine's part. */
export interface Scout {
  /** The files that `holdsData` looks for, in words. */
  landmarks: string;
  holdsData(directory: string): boolean;
  inspect(scouting: Scouting, signal: AbortSignal): Promise<Findings>;
}

function search(root: string, scout: Scout): { found: string[]; closed: string[] } {
  const [found, closed]: [string[], string[]] = [[], []];
  const queue = [{ path: root, depth: 0 }];
  for (const { path, depth } of queue) {
    try {
      const entries = readdirSync(path, { withFileTypes: true });
      if (scout.holdsData(path)) found.push(path);
      else if (depth < MAX_DEPTH && queue.length < MAX_DIRECTORIES)
        for (const entry of entries.filter((one) => one.isDirectory() && !NOT_DATA.includes(one.name)))
          queue.push({ path: join(path, entry.name), depth: depth + 1 });
    } catch {
      closed.push(path);
    }
  }
  return { found, closed };
}

/** A volume's root is often root's, whoever writes in it. */
function ownerOf(directory: string, isOpen: boolean): number {
  const names = isOpen ? readdirSync(directory).filter((name) => !NOT_DATA.includes(name)) : [];
  const owners = [directory, ...names.map((name) => join(directory, name))].map((path) => lstatSync(path).uid);
  return owners.find((uid) => uid !== 0) ?? 0;
}

export async function readVolume(root: string, scout: Scout, given: Omit<Scouting, 'directory'>): Promise<ScoutReport> {
  if (existsSync(join(root, basename(PATH.state))))
    return refused(
      `It has been a member's before. If another program has run on it since, remove its folder ${basename(PATH.state)}.`,
    );
  const { found, closed } = search(root, scout);
  const [directory = closed[0], ...more] = found;
  if (directory === undefined)
    return refused(`Its layout is unknown: no folder within ${MAX_DEPTH} levels holds ${scout.landmarks}.`);
  const places = found.map((path) => relative(root, path) || '.');
  if (more.length > 0)
    return refused(`Its layout is unknown: there is data in ${listOf(places)}. Remove what is not in use.`);
  const user = ownerOf(directory, found.length > 0);
  if (user !== process.getuid?.()) return { user, obstacles: [], notes: [] };
  if (found.length === 0)
    return refused(`Its own user cannot read ${relative(root, directory) || 'its root'}: correct the permissions.`);
  const findings = await scout.inspect({ ...given, directory }, AbortSignal.timeout(DEADLINE_MS));
  return { ...findings, directory: places[0], user };
}

/** Notes give way first, and then all but the first obstacles. */
export function withinLimit(report: ScoutReport): string {
  const cut = (texts: string[]): string[] => texts.map((text) => (text.length > 600 ? `${text.slice(0, 600)}…` : text));
  const short = { ...report, obstacles: cut(report.obstacles), notes: cut(report.notes) };
  while (Buffer.byteLength(JSON.stringify(short)) > REPORT.maxBytes) if (!short.notes.pop()) short.obstacles.pop();
  return JSON.stringify(short);
}

export async function runScout(command: string[], loadScout: (driver: string) => Promise<Scout>): Promise<void> {
  const { driver, server, parameters } = scoutErrand.parse(JSON.parse(env(SCOUT_ENV.errand)));
  const login = { username: process.env[SCOUT_ENV.username], password: process.env[SCOUT_ENV.password] };
  const applicationPassword = process.env[SCOUT_ENV.applicationPassword];
  const given = { command, parameters, server: server && { ...server, ...login }, applicationPassword };
  const report = await readVolume(PATH.data, await loadScout(driver), given).catch((error: unknown) =>
    refused(`It could not be read: ${messageOf(error)}.`),
  );
  writeFileSync(REPORT.path, withinLimit(report));
}
