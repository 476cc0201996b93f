import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cephDown, cephUp, onSite } from '../lab/lab.ts';
import { MirrorSite } from '../testbed/mirror-site.ts';
import type { Settings } from './benchmark.ts';
import { medianOf, printTable } from './figures.ts';

const TARGET_RATIO = 2;
const BARE_USER = 'client.rbd-mirror.bare';

const [a, b] = [new MirrorSite('a'), new MirrorSite('b')];

interface Trial {
  pool: string;
  token: string;
  /** Resolves once site b has the image. */
  arrival: () => Promise<void>;
}

/** A pool of its own, so that no run finds a peer or a leader's lock from another. */
async function prepare(pool: string): Promise<Trial> {
  await Promise.all([a, b].map((site) => site.sh(`ceph osd pool create ${pool} 4; rbd pool init ${pool}`)));
  const token = await a.token(pool);
  // A snapshot-mode image needs a peer first, and site b's import is what adds that.
  await a.addImage(`${pool}/disk`, 'journal');
  const checksum = await a.checksum(`${pool}/disk`);
  const arrival = async (): Promise<void> => {
    // One process that looks twice a second takes less from the contenders than a new one for every look.
    await b.sh(`until rbd info ${pool}/disk >/dev/null 2>&1; do sleep 0.5; done`);
    await b.untilHolds(`${pool}/disk`, checksum);
  };
  return { pool, token, arrival };
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const begun = performance.now();
  await work();
  return (performance.now() - begun) / 1000;
}

async function byBaton({ pool, token, arrival }: Trial): Promise<number> {
  await b.putPeer('site-a', { token, pool });
  try {
    return await timed(() => b.create({ peers: { secretNames: ['site-a'] } }).then(arrival));
  } finally {
    await b.remove();
  }
}

async function byHand({ pool, token, arrival }: Trial): Promise<number> {
  const script = `
    ceph auth get-or-create ${BARE_USER} mon 'profile rbd-mirror' osd 'profile rbd' > /tmp/keyring
    rbd mirror pool peer bootstrap import ${pool} -
    exec rbd-mirror --foreground --name ${BARE_USER} --keyring /tmp/keyring`;
  const { file, args, env } = onSite('b', ['sh', '-ec', script]);
  const daemon = spawn(file, args, { env, stdio: ['pipe', 'ignore', 'ignore'], timeout: 240_000 });
  const ended = once(daemon, 'exit');
  daemon.stdin.end(token);
  try {
    return await timed(arrival);
  } finally {
    daemon.kill();
    await ended;
    await b.sh(`ceph auth rm ${BARE_USER}`);
  }
}

/** From nothing at site b until it has site a's image. Gives whether Baton took at most twice as long as the commands. */
export async function benchMirror({ runs, say }: Settings): Promise<boolean> {
  await cephUp(say);
  const contenders = [
    { name: 'Baton, from apply', measure: byBaton, seconds: [] as number[] },
    { name: 'The bare commands', measure: byHand, seconds: [] as number[] },
  ];
  try {
    for (let run = 1; run <= runs; run++) {
      for (const [index, { name, measure, seconds }] of contenders.entries()) {
        const pool = `bench-${process.pid}-${run}-${index}`;
        seconds.push(await measure(await prepare(pool)));
        say(`Run ${run} of ${runs}, ${name}: ${seconds.at(-1)?.toFixed(1)} s`);
        await Promise.all(
          [a, b].map((site) => site.sh(`ceph osd pool rm ${pool} ${pool} --yes-i-really-really-mean-it`)),
        );
      }
    }
  } finally {
    await cephDown();
  }
  const rows = contenders.map(({ name, seconds }) => [
    name,
    ...[medianOf(seconds), Math.max(...seconds)].map((figure) => `${figure.toFixed(1)} s`),
  ]);
  printTable([['To the first 16 MiB image', 'Median', 'Slowest'], ...rows]);
  const [baton = NaN, bare = NaN] = contenders.map(({ seconds }) => medianOf(seconds));
  console.log(`Baton takes ${(baton / bare).toFixed(2)} times as long. The target is ${TARGET_RATIO}.`);
  return baton / bare <= TARGET_RATIO;
}
