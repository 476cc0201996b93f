// A licence is `default` for one node, `evaluation` for 25 sessions, or any text that begins with `stand-in`.
import { readFileSync } from 'node:fs';
import { boot, die, isCore } from './boot.ts';
import { get, namesUnder } from './table.ts';

/** The variable beats what the cluster has, until that is set again. */
let fromVariable = boot.license?.key;
export const licenceChanged = () => (fromVariable = undefined);

export const licenceSetting = () => fromVariable ?? get('conf/license')?.key ?? 'default';
const keyIn = (setting) => (setting.startsWith('file://') ? readFileSync(setting.slice(7), 'utf8') : setting);

export const allowsCluster = () => licenceSetting() !== 'default';
export const maxSessions = () => (licenceSetting() === 'evaluation' ? 25 : Infinity);

export function faultOfLicence(setting) {
  if (!/^(default$|evaluation$|stand-in)/.test(keyIn(setting))) return 'bad_license_format';
  return setting === 'default' && (!isCore || namesUnder('core').length > 1) ? "'SINGLE_NODE_LICENSE'" : undefined;
}

export function checkLicence() {
  const fault = faultOfLicence(licenceSetting());
  if (fault === 'bad_license_format') die(`Error reading license: ${fault}`);
  if (fault) die(`[critical] msg: failed_to_start_app, app: emqx_license, reason: ${fault}`);
}
