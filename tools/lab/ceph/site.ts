/** One Ceph cluster of a monitor, a manager and an OSD, in the control plane's network. */
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { controlPlaneAddress } from '../cluster/addresses.ts';
import { inControlNetwork } from '../cluster/network.ts';
import { standardPath } from '../images/recipe.ts';
import { state } from '../paths.ts';
import { destroyGroup } from '../system/cgroups.ts';
import { assertRunning, ensureDaemon } from '../system/daemons.ts';
import { exec } from '../system/exec.ts';
import { together, waitFor } from '../system/wait.ts';

export const SITES = ['a', 'b'] as const;
export type Site = (typeof SITES)[number];

export interface SiteAccess {
  fsid: string;
  monHost: string;
  username: string;
  key: string;
}

const DAEMONS = { mon: ['ceph-mon', '-i', 'a'], mgr: ['ceph-mgr', '-i', 'x'], osd: ['ceph-osd', '-i', '0'] };
type Daemon = keyof typeof DAEMONS;

/** A link to the tree of programs in the cache. */
export const programsLink = join(state.ceph, 'programs');

const homeOf = (site: Site): string => join(state.ceph, site);
const accessFile = (site: Site): string => join(homeOf(site), 'access.json');
const groupOf = (site: Site, daemon: string): string => `ceph-${site}-${daemon}`;
const monHostOf = (site: Site): string => `[v2:${controlPlaneAddress}:${3300 + SITES.indexOf(site)}]`;

export const hasSite = (site: Site): boolean => existsSync(accessFile(site));

export const accessTo = (site: Site): SiteAccess => JSON.parse(readFileSync(accessFile(site), 'utf8')) as SiteAccess;

/** The program sees Ceph's tree as its root, and the site's folder as /site. */
export function inSite(site: Site, argv: readonly string[]): string[] {
  const script = [
    `cd ${programsLink}`,
    'mkdir -p site dev proc',
    `mount --bind ${homeOf(site)} site; mount --rbind /dev dev; mount -t proc proc proc; mount -t tmpfs tmpfs tmp`,
    `exec chroot . env -i ${standardPath} CEPH_CONF=/site/ceph.conf "$@"`,
  ].join('\n');
  return inControlNetwork(['unshare', '--mount', '--propagation=slave', 'sh', '-ec', script, site, ...argv]);
}

function configOf(site: Site, fsid: string): string {
  return `[global]
fsid = ${fsid}
mon_host = ${monHostOf(site)}
public_addr = ${controlPlaneAddress}
ms_bind_msgr1 = false
keyring = /site/keyring
run_dir = /site
crash_dir = /site
log_file = /dev/null
mon_cluster_log_file = /dev/null
auth_allow_insecure_global_id_reclaim = false
mon_data_avail_warn = 1
mon_data_avail_crit = 1
mon_allow_pool_delete = true
mon_warn_on_pool_no_redundancy = false
osd_pool_default_size = 1
osd_pool_default_min_size = 1
osd_pool_default_pg_autoscale_mode = off
osd_crush_chooseleaf_type = 0
[client]
admin_socket =
[mon]
mon_data = /site/mon
mgr_initial_modules = rbd_support
[mgr]
mgr_data = /site/mgr
log_file = /site/mgr.log
[osd]
osd_data = /site/osd
bluestore_block_create = true
bluestore_block_size = ${4 * 2 ** 30}
osd_memory_target = ${896 * 2 ** 20}
`;
}

const startDaemon = (site: Site, daemon: Daemon): Promise<void> =>
  ensureDaemon(groupOf(site, daemon), inSite(site, [...DAEMONS[daemon], '--foreground']));

async function found(site: Site): Promise<void> {
  const run = async (script: string): Promise<string> => (await exec(inSite(site, ['sh', '-ec', script]))).trim();
  const [fsid, osdId] = [randomUUID(), randomUUID()];
  await stopSite(site);
  rmSync(homeOf(site), { recursive: true, force: true });
  for (const daemon of Object.keys(DAEMONS)) mkdirSync(join(homeOf(site), daemon), { recursive: true });
  writeFileSync(join(homeOf(site), 'ceph.conf'), configOf(site, fsid));
  await run(`
    key() { ceph-authtool /site/keyring --gen-key --name "$@"; }
    key mon. --create-keyring --cap mon 'allow *'
    key client.admin --cap mon 'allow *' --cap osd 'allow *' --cap mgr 'allow *' --cap mds 'allow *'
    key mgr.x --cap mon 'allow profile mgr' --cap osd 'allow *' --cap mds 'allow *'
    monmaptool --create --fsid ${fsid} --addv a '${monHostOf(site)}' /site/monmap
    ceph-mon --mkfs -i a --monmap /site/monmap --keyring /site/keyring
    key osd.0`);
  await startDaemon(site, 'mon');
  await startDaemon(site, 'mgr');
  await run(`
    echo "{\\"cephx_secret\\": \\"$(ceph-authtool /site/keyring --print-key --name osd.0)\\"}" | ceph osd new ${osdId} -i -
    ceph-osd -i 0 --mkfs --osd-uuid ${osdId}`);
  await startDaemon(site, 'osd');
  const key = await run(`
    ceph osd pool create rbd 8 >&2
    rbd pool init rbd
    ceph-authtool /site/keyring --print-key --name client.admin`);
  const access: SiteAccess = { fsid, monHost: monHostOf(site), username: 'client.admin', key };
  writeFileSync(accessFile(site), JSON.stringify(access));
}

/** Founds it, or starts what does not run. */
export async function startSite(site: Site): Promise<void> {
  if (!hasSite(site)) await found(site);
  const daemons = Object.keys(DAEMONS) as Daemon[];
  await together(daemons.map((daemon) => startDaemon(site, daemon)));
  await waitFor(`site ${site} to serve`, 90_000, async () => {
    for (const daemon of daemons) assertRunning(groupOf(site, daemon));
    const check = 'rbd ls; ceph mgr stat';
    const answer = await exec(inSite(site, ['sh', '-ec', check]), { timeoutMs: 20_000 }).catch(String);
    return /"available": ?true/.test(answer) ? undefined : answer;
  });
}

/** Kills its daemons. Its data stays. */
export async function stopSite(site: Site): Promise<void> {
  await together(Object.keys(DAEMONS).map((daemon) => destroyGroup(groupOf(site, daemon))));
}
