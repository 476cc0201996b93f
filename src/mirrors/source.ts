/** The Ceph cluster that an RbdMirror is for. */
import type { Wait } from '../control/conditions.ts';
import { fieldOf, noWatchedSecret } from '../control/secrets.ts';
import type { Secret } from '../kube/objects.ts';
import type { CephAccess } from '../protocol/mirror.ts';
import { cephAccess } from '../protocol/mirror.ts';

export interface Source {
  access?: CephAccess;
  image?: string;
  /** Whether Ceph's own servers are to run that image too. Another version there is then an upgrade, and no mistake. */
  runsSameImage?: boolean;
  /** Set whenever the access or the image is not. */
  wait?: Wait;
}

export const absenceOf = (secret: string): string => noWatchedSecret(secret).replace(/\.$/, '');

/** Or what is wrong, without the value. */
export function parseAccess(fields: Partial<CephAccess>): CephAccess | string {
  const trimmed = Object.fromEntries(Object.entries(fields).map(([name, text]) => [name, text?.trim()]));
  const username = trimmed.username && `client.${trimmed.username.replace(/^client\./, '')}`;
  const { data, error } = cephAccess.safeParse({ ...trimmed, fsid: trimmed.fsid?.toLowerCase(), username });
  const [issue] = error?.issues ?? [];
  return data ?? `${String(issue?.path[0])} ${issue?.code === 'invalid_type' ? 'is missing' : issue?.message}`;
}

export function sourceFromSecret(name: string, secret: Secret | undefined, image: string | undefined): Source {
  const [fsid, monHost, username, key] = ['fsid', 'monHost', 'username', 'key'].map((field) => fieldOf(secret, field));
  const access = parseAccess({ fsid, monHost, username, key });
  if (typeof access !== 'string') return { access, image };
  const fault = secret ? `in the Secret ${name}, ${access}` : absenceOf(name);
  return { wait: { reason: 'InvalidSpec', message: `spec.ceph.secretName: ${fault}.` } };
}

/** A job must not go on in another cluster, and the user and the peers would be left behind. */
export function heldTo(fsid: string | undefined, source: Source): Source {
  if (fsid === undefined || (source.access?.fsid ?? fsid) === fsid) return source;
  const message = `spec.ceph: it now leads to ${source.access?.fsid}, and this RbdMirror is for ${fsid}. Put it back, or create another.`;
  return { wait: { reason: 'InvalidSpec', message } };
}
