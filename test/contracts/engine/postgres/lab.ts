import { systemClock } from '../../../../src/base/clock.ts';
import { signalProcesses } from '../../../../tools/testbed/api.ts';
import type { EngineSubject, Member } from '../subject.ts';
import type { MemberPod } from './pods.ts';
import { RemoteHost } from './remote-host.ts';

const POSTMASTER = /^postgres -D/;
const BACKENDS = /^postgres: /;

function memberOf({ pod, host }: MemberPod, remote: RemoteHost): Member {
  return {
    name: pod.metadata.name,
    host,
    address: pod.status.podIP,
    driver: remote.driver,
    write: (row) => remote.call('write', row),
    rows: () => remote.call('rows'),
    kill: () => void signalProcesses(pod, POSTMASTER, 'SIGKILL'),
    freeze() {
      // The postmaster first, so that no process comes or goes meanwhile.
      for (const processes of [POSTMASTER, BACKENDS]) signalProcesses(pod, processes, 'SIGSTOP');
    },
  };
}

/** Runs one test against new drivers and empty volumes in those pods. */
export async function withPostgres(pods: MemberPod[], body: (subject: EngineSubject) => Promise<void>): Promise<void> {
  const remotes = pods.map(({ pod }) => new RemoteHost(pod));
  try {
    await body({ clock: systemClock, members: pods.map((pod, index) => memberOf(pod, remotes[index])) });
  } catch (error) {
    for (const [index, { log }] of remotes.entries()) console.error(`Log of ${pods[index].pod.metadata.name}:\n${log}`);
    throw error;
  } finally {
    await Promise.all(remotes.map((remote) => remote.end()));
  }
}
