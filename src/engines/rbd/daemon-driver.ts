import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Child } from '../../agent/child.ts';
import type { DriverContext } from '../../agent/driver.ts';
import { EngineExited } from '../../agent/driver.ts';
import { keepPassword, latestPassword } from '../../agent/password-file.ts';
import type { PeerDriver, RoleReport } from '../../agent/peer/driver.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import type { Assignment } from '../../protocol/messages.ts';
import { CEPH_CONF, cephAccess } from '../../protocol/mirror.ts';
import { StatelessDriver } from '../stateless-driver.ts';
import { askDaemon } from './admin-socket.ts';
import { Ceph, EXIT, hasCode } from './ceph.ts';
import type { Replayer } from './replayers.ts';
import { daemonStatus, hasSuperseded } from './replayers.ts';

/** It answers nothing while it dials its peers, and each dead one takes 10 s. Longer than eight of them means hung. */
const HUNG_AFTER_MS = 90_000;
const STOP_MS = 20_000;

/** Only its log tells. It should then reconnect by itself, but one that was waiting for a lost site never does. */
const BARRED = '(108) Cannot send after transport endpoint shutdown';

/** By default it looks for new pools and peers every 30 s. */
const FLAGS = ['--foreground', '--log-to-stderr', '--rbd-mirror-pool-replayers-refresh-interval=5'];

/** The first pods start before their user is made. */
async function untilAdmitted(ceph: Ceph, signal: AbortSignal, onRefusal: () => void): Promise<void> {
  const since = systemClock.now();
  for (;;) {
    try {
      await ceph.run(['rados', 'lspools'], { signal });
      return;
    } catch (error) {
      if (!hasCode(error, EXIT.denied)) throw error;
    }
    onRefusal();
    await sleep(systemClock, Math.min(5000, 100 + (systemClock.now() - since) / 10), signal);
  }
}

/** One rbd-mirror process. It is ready once it answers, whatever its peers do. */
export class RbdMirrorDriver extends StatelessDriver implements PeerDriver {
  readonly probeEveryMs = 500;
  readonly #context: DriverContext;
  readonly #socket: string;
  #child: Child | undefined;
  #replayers: Replayer[] = [];

  constructor(context: DriverContext) {
    super();
    this.#context = context;
    this.#socket = join(context.runDirectory, 'rbd-mirror.asok');
  }

  assign({ password }: Assignment): void {
    keepPassword(this.#context, password);
  }

  async start(signal: AbortSignal, onWait: (activity: string) => void): Promise<void> {
    await this.stop();
    const { command, startupParameters } = this.#context;
    const access = cephAccess
      .omit({ fsid: true })
      .safeParse({ ...startupParameters, key: latestPassword(this.#context) });
    if (!access.success) throw new Error('it lacks the addresses, user or key that an RbdMirror gives it');
    const ceph = new Ceph('Ceph', CEPH_CONF, access.data);
    // The daemon's socket answers before it has logged in.
    onWait('logging in to Ceph');
    await untilAdmitted(ceph, signal, () => onWait('waiting for Ceph to accept its key'));
    rmSync(this.#socket, { force: true });
    const child: Child = new Child([...command, ...ceph.flags, ...FLAGS, `--admin-socket=${this.#socket}`], {
      isLogged: true,
      onOutput: (chunk) => {
        if (this.#child === child && chunk.includes(BARRED))
          this.exitListener(new EngineExited("rbd-mirror is on Ceph's blocklist, and is started anew"));
      },
    });
    this.#child = child;
    this.#replayers = [];
    void child.exited.then((how) => this.#child === child && this.exitListener(new EngineExited(`rbd-mirror ${how}`)));
  }

  async probe(signal: AbortSignal): Promise<RoleReport> {
    const child = this.#child;
    const cancel = systemClock.after(HUNG_AFTER_MS, () => child?.killGroup());
    const answer = await askDaemon(this.#socket, 'rbd mirror status', signal).catch(() => undefined);
    cancel();
    const { data } = daemonStatus.safeParse(answer);
    if (!data) throw new Error('rbd-mirror does not answer on its socket');
    if (hasSuperseded(this.#replayers, data.pool_replayers))
      this.exitListener(new EngineExited("rbd-mirror is started anew, to let go of a peer's former token"));
    this.#replayers = data.pool_replayers;
    const leads = data.pool_replayers.filter(({ leader }) => leader).map(({ pool }) => pool);
    return { role: undefined, term: undefined, leads };
  }

  /** It holds nothing that could be behind. */
  async confirmCaughtUp(): Promise<void> {}

  /** A clean stop gives up its pools at once. After a kill the others wait for its heartbeats to fail. */
  async stop(): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    if (!child?.isRunning) return;
    child.signal('SIGTERM');
    await child.exitOrKill(STOP_MS);
  }
}
