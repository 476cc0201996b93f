import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, readFileSync } from 'node:fs';
import { messageOf } from '../../src/base/logger.ts';
import { dirname } from 'node:path';
import { searchPath } from './paths.ts';
import { findCondaTool, noCondaTool } from './programs/conda.ts';
import { cgroupLayout } from './system/cgroups.ts';
import { findProgram } from './system/exec.ts';

const elsewhere = 'Use a Debian 12 virtual machine, or a privileged Debian 12 container on x86-64 Linux.';
const systemPrograms = ['apt-get', 'dpkg-deb', 'ldd', 'losetup', 'mount', 'nsenter', 'setpriv', 'tar', 'unshare'];

/** What stops the lab from running on this machine, with the way forward. Undefined when nothing does. */
export function whyLabCannotRun(): string | undefined {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    return `The lab needs x86-64 Linux, and this is ${process.platform} on ${process.arch}. ${elsewhere}`;
  }
  if (process.getuid?.() !== 0) {
    return 'The lab needs root, to make namespaces and cgroups. Run the command again after `sudo env "PATH=$PATH"`.';
  }
  const missing = systemPrograms.filter((name) => !findProgram(name));
  if (missing.length > 0) return `The lab needs ${missing.join(', ')} on PATH. ${elsewhere}`;
  return whyNoNamespaces() ?? whyNoCgroups() ?? whyNoDebianSources() ?? (findCondaTool() ? undefined : noCondaTool);
}

function whyNoNamespaces(): string | undefined {
  const kinds = ['--net', '--mount', '--uts', '--ipc', '--cgroup', '--pid', '--fork', '--mount-proc'];
  const { status, stderr } = spawnSync('unshare', [...kinds, 'true'], {
    encoding: 'utf8',
    env: { PATH: searchPath() },
  });
  return status === 0 ? undefined : `The lab cannot make namespaces here (${stderr.trim()}). ${elsewhere}`;
}

function whyNoCgroups(): string | undefined {
  try {
    const parents = cgroupLayout().hierarchies.map(({ path }) => dirname(path));
    for (const parent of parents.filter((folder) => existsSync(folder))) accessSync(parent, constants.W_OK);
    return undefined;
  } catch (error) {
    return `The lab cannot make cgroups here (${messageOf(error)}). ${elsewhere}`;
  }
}

function whyNoDebianSources(): string | undefined {
  if (process.env.BATON_LAB_APT_SOURCES) return undefined;
  if (existsSync('/etc/os-release') && readFileSync('/etc/os-release', 'utf8').includes('bookworm')) return undefined;
  return (
    "The lab unpacks Debian 12's packages, and this machine runs another system. " +
    'Set BATON_LAB_APT_SOURCES to an apt sources file for bookworm and bookworm-security, as docs/lab.md describes.'
  );
}
