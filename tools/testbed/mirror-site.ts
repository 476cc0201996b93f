import { LABEL } from '../../src/api/names.ts';
import type { RbdMirror, RbdMirrorStatus } from '../../src/api/rbd-mirror.ts';
import { mirrorSetName, rbdMirrors } from '../../src/api/rbd-mirror.ts';
import type { ConditionType } from '../../src/control/conditions.ts';
import { faultOf } from '../../src/control/conditions.ts';
import { pods } from '../../src/kube/kinds.ts';
import type { Pod } from '../../src/kube/objects.ts';
import type { Site } from '../lab/lab.ts';
import { CEPH_IMAGE, namespaceOf, onSite } from '../lab/lab.ts';
import { api, baton, kubectl, outputOf } from './api.ts';
import { waitFor } from '../../src/check/waiting.ts';

/** Ceph's status lags by 30 s, and a killed leader is missed for longer. */
const PATIENCE_MS = 200_000;

/** One of the lab's Ceph sites, and the RbdMirror in its namespace. */
export class MirrorSite {
  readonly kind = rbdMirrors.kind;
  readonly site: Site;
  readonly ref: { namespace: string; name: string };

  constructor(site: Site) {
    this.site = site;
    this.ref = { namespace: namespaceOf(site), name: 'dr' };
  }

  /** Runs a script as the site's admin. */
  sh(script: string, input?: string): Promise<string> {
    return outputOf(onSite(this.site, ['bash', '--norc', '-euo', 'pipefail', '-c', script]), script, input);
  }

  kubectl(args: string[], input?: string): Promise<string> {
    return kubectl(['--namespace', this.ref.namespace, ...args], input);
  }

  baton(args: string[]): Promise<string> {
    return baton(['--namespace', this.ref.namespace, ...args]);
  }

  create(spec: Partial<RbdMirror['spec']> = {}): Promise<RbdMirror> {
    const { apiVersion, kind } = rbdMirrors;
    const whole = { ceph: { secretName: 'ceph' }, image: CEPH_IMAGE, ...spec };
    return api().create(rbdMirrors, { apiVersion, kind, metadata: this.ref, spec: whole });
  }

  change(spec: object): Promise<RbdMirror> {
    return api().patch(rbdMirrors, this.ref, { spec });
  }

  /** With the Secrets of its peers, and its Operations. */
  async remove(): Promise<void> {
    await this.kubectl(['delete', 'brm,bop', '--all']);
    await this.kubectl(['delete', 'secret', '-l', LABEL.watch, '--field-selector', 'metadata.name!=ceph']);
    await waitFor('its pods to go', async () => (await api().list(pods, this.ref)).length === 0);
  }

  async putPeer(name: string, stringData: Record<string, string | undefined>): Promise<void> {
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name, labels: { [LABEL.watch]: '' } }, stringData };
    await this.kubectl(['apply', '--server-side', '-f', '-'], JSON.stringify(secret));
  }

  /** Enables mirroring of the pool, without Baton. */
  token(pool: string): Promise<string> {
    return this.sh(`rbd mirror pool enable ${pool} image; rbd mirror pool peer bootstrap create ${pool}`);
  }

  async status(): Promise<RbdMirrorStatus | undefined> {
    return (await api().get(rbdMirrors, this.ref))?.status;
  }

  until(what: string, holds: (status: RbdMirrorStatus, mirror: RbdMirror) => unknown): Promise<RbdMirrorStatus> {
    const check = async (): Promise<RbdMirrorStatus | false> => {
      const mirror = await api().get(rbdMirrors, this.ref);
      const isObserved = mirror?.status?.observedGeneration === mirror?.metadata.generation;
      return mirror?.status !== undefined && isObserved && Boolean(holds(mirror.status, mirror)) && mirror.status;
    };
    const explain = async (): Promise<string> => JSON.stringify(await this.status());
    return waitFor(`site ${this.site} ${what}`, check, { explain, timeoutMs: PATIENCE_MS });
  }

  untilRunning(): Promise<RbdMirrorStatus> {
    return this.until('to be Running', ({ phase }) => phase === 'Running');
  }

  untilFault(type: ConditionType, reason: string): Promise<RbdMirrorStatus> {
    return this.until(`to report ${reason}`, (_, mirror) => faultOf(mirror, type)?.reason === reason);
  }

  daemons(): Promise<Pod[]> {
    const labelSelector = `${LABEL.memberSet}=${mirrorSetName(this.ref.name)}`;
    return api().list(pods, { namespace: this.ref.namespace, labelSelector });
  }

  /** 16 MiB of random bytes, as pool/name. */
  async addImage(image: string, mode: 'snapshot' | 'journal'): Promise<void> {
    const features = `layering,exclusive-lock${mode === 'journal' ? ',journaling' : ''}`;
    await this.sh(`
      head -c 16M /dev/urandom > /tmp/data
      rbd import --no-progress --image-feature ${features} /tmp/data ${image}
      rbd mirror image enable ${image} ${mode}`);
  }

  /** Undefined while the site has no such image. */
  checksum(image: string): Promise<string | undefined> {
    return this.sh(`rbd export --no-progress ${image} - | sha256sum`).catch(() => undefined);
  }

  async untilHolds(image: string, checksum: string | undefined): Promise<void> {
    if (checksum === undefined) throw new Error(`The other site has no image ${image}`);
    const explain = (): Promise<string> => this.sh(`rbd mirror image status ${image}`).catch(String);
    const holds = async (): Promise<boolean> => (await this.checksum(image)) === checksum;
    await waitFor(`${image} to arrive at site ${this.site}`, holds, { explain, timeoutMs: PATIENCE_MS });
  }
}
