import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { run } from '../../agent/child.ts';
import type { Findings, Scout, Scouting } from '../../agent/scout.ts';
import { messageOf } from '../../base/logger.ts';
import { refused } from '../../protocol/scouting.ts';
import { isRefusal, memberList, status } from './gateway.ts';
import { APPLICATION } from './names.ts';
import { askOldMember } from './old-member.ts';

const DATABASE = join('member', 'snap', 'db');
const AFTER_A_STOP = "stop it, and adopt the last leader's claim by claimSelector";
const NO_LOGIN = 'Its clients need no password, and that stays so.';
const REFOUNDS = 'The group is founded anew from this claim. It has to be that of the last leader, stopped cleanly.';

const userList = z.object({ users: z.array(z.string()).default([]) });

/** Pages that are no longer in use can hold earlier versions. A group says 3.0 until its members have agreed on one. */
export async function minorVersionIn(database: string): Promise<number | undefined> {
  let [highest, tail]: [number | undefined, string] = [undefined, ''];
  for await (const chunk of createReadStream(database, { encoding: 'latin1', highWaterMark: 2 ** 20 })) {
    const text = tail + String(chunk);
    for (const [, minor] of text.matchAll(/clusterVersion3\.([1-9]\d*)\.0/g))
      highest = Math.max(highest ?? 0, Number(minor));
    tail = text.slice(-32);
  }
  return highest;
}

async function askOldServer(
  server: NonNullable<Scouting['server']>,
  password: string | undefined,
  signal: AbortSignal,
): Promise<Findings> {
  const ask = (method: string, body = {}, who = server): Promise<unknown> => askOldMember(who, method, body, signal);
  const anybody = { ...server, password: undefined };
  const { header, leader } = status.parse(await ask('maintenance/status'));
  const { members } = memberList.parse(await ask('cluster/member/list'));
  const hasLogin = await ask('auth/user/list', {}, anybody).then(
    () => false,
    (error: unknown) => isRefusal(error, 'user name is empty'),
  );
  const hasApplication = hasLogin && userList.parse(await ask('auth/user/list')).users.includes(APPLICATION);
  const keepsPassword =
    !hasApplication ||
    (await ask('auth/authenticate', { name: APPLICATION, password }, anybody).then(Boolean, () => false));
  const obstacles = [
    leader === undefined && 'It has no leader. Mend the group first.',
    members.some(({ isLearner }) => isLearner) && 'The group has a learner. Promote or remove it.',
    members.some(({ peerURLs }) => peerURLs.some((url) => !url.startsWith('http:'))) &&
      `Its members talk by TLS, which Baton's cannot join: ${AFTER_A_STOP}.`,
    !keepsPassword &&
      `Its user ${APPLICATION} would get a new password. Name a Secret with the present one in spec.credentials.`,
  ];
  return {
    leads: leader === header.member_id,
    history: `cluster ${header.cluster_id}`,
    groupSize: members.length,
    obstacles: obstacles.filter((text) => text !== false),
    notes: hasLogin ? [] : [NO_LOGIN],
  };
}

export const etcdScout: Scout = {
  landmarks: `member/wal and ${DATABASE}`,
  holdsData: (directory) => [join('member', 'wal'), DATABASE].every((name) => existsSync(join(directory, name))),

  async inspect({ directory, command, server, applicationPassword }, signal) {
    const ours = Number(
      /Version: 3\.(\d+)/.exec(await run([command[0] ?? '', '--version'], { isLogged: false }, signal))?.[1],
    );
    const theirs = (await minorVersionIn(join(directory, DATABASE))) ?? ours;
    if (theirs !== ours)
      return refused(`It holds etcd 3.${theirs}, and the spec runs 3.${ours}. Write the version "3.${theirs}".`);
    if (!server) return { obstacles: [], notes: [REFOUNDS] };
    return askOldServer(server, applicationPassword, signal).catch((error: unknown) => {
      const fix = `If it has users, name a Secret with root's password in bootstrap.adopt.secretName. If it needs TLS, ${AFTER_A_STOP}.`;
      return refused(`Its server cannot be asked: ${messageOf(error)}. ${fix}`);
    });
  },
};
