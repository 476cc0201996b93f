export interface ProgramPackage {
  name: string;
  /** A conda-forge version is exact. Debian's is the series that Debian 12 keeps patching. */
  version: string;
  /** Each program's name, and its path in the package. */
  programs: Record<string, string>;
  /** Makes the first program print its version. Without it, a copy on PATH is never used. */
  versionArgs?: string[];
  /** Whether it needs libraries that a machine may lack. */
  bundlesLibraries?: boolean;
}

const kubernetesVersion = process.env.BATON_LAB_KUBERNETES || '1.34.3';

function inFolder(folder: string, ...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, `${folder}/${name}`]));
}

export const condaPackages: ProgramPackage[] = [
  {
    name: 'kubernetes-server',
    version: kubernetesVersion,
    programs: inFolder('bin', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'),
    versionArgs: ['--version'],
  },
  {
    name: 'kubernetes-node',
    version: kubernetesVersion,
    programs: inFolder('bin', 'kubelet', 'kube-proxy'),
    versionArgs: ['--version'],
  },
  {
    name: 'kubernetes-client',
    version: kubernetesVersion,
    programs: inFolder('bin', 'kubectl'),
    versionArgs: ['version', '--client'],
  },
  { name: 'kubernetes-helm', version: '4.2.0', programs: inFolder('bin', 'helm'), versionArgs: ['version', '--short'] },
  { name: 'coredns', version: '1.8.4', programs: inFolder('bin', 'coredns'), versionArgs: ['-version'] },
];

export const debianPackages: ProgramPackage[] = [
  {
    name: 'containerd',
    version: '1.6',
    programs: inFolder('usr/bin', 'containerd', 'containerd-shim-runc-v2', 'ctr'),
    versionArgs: ['--version'],
  },
  { name: 'runc', version: '1.1', programs: inFolder('usr/sbin', 'runc'), versionArgs: ['--version'] },
  { name: 'etcd-server', version: '3.4', programs: inFolder('usr/bin', 'etcd'), versionArgs: ['--version'] },
  {
    name: 'containernetworking-plugins',
    version: '1.1',
    programs: inFolder('usr/lib/cni', 'ptp', 'host-local', 'loopback'),
  },
  // The pause image embeds it, so it has to be this static build.
  { name: 'catatonit', version: '0.1', programs: inFolder('usr/bin', 'catatonit') },
  { name: 'iproute2', version: '6.1', programs: inFolder('bin', 'ip'), versionArgs: ['-V'], bundlesLibraries: true },
  {
    name: 'iptables',
    version: '1.8',
    programs: {
      iptables: 'usr/sbin/iptables-nft',
      'iptables-save': 'usr/sbin/iptables-nft-save',
      'iptables-restore': 'usr/sbin/iptables-nft-restore',
    },
    versionArgs: ['--version'],
    bundlesLibraries: true,
  },
  {
    name: 'nftables',
    version: '1.0',
    programs: inFolder('usr/sbin', 'nft'),
    versionArgs: ['--version'],
    bundlesLibraries: true,
  },
  {
    name: 'xfsprogs',
    version: '6.1',
    programs: { ...inFolder('sbin', 'mkfs.xfs'), ...inFolder('usr/sbin', 'xfs_growfs') },
    versionArgs: ['-V'],
    bundlesLibraries: true,
  },
];
