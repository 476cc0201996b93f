import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { state } from '../paths.ts';
import { type CgroupLayout, nodeMountLines, nodeVacateLines } from '../system/cgroup-layout.ts';
import { controlPlaneAddress, nodeAddress, nodeName, nodePodRange, podRange, registryAddress } from './addresses.ts';
import { kubeconfigPath } from './credentials.ts';

export const pauseImageName = 'baton.local/pause:1';

/** The kubelet and CNI write to these whatever they are told, so each node mounts its own folders over them. */
export const borrowedFolders = ['/var/lib/kubelet', '/var/lib/cni'];

/** The node's disk: everything of it that survives a power cut, its volumes aside. */
export function nodeHome(node: number): string {
  return join(state.nodes, nodeName(node));
}

export const containerdRoot = (node: number): string => join(nodeHome(node), 'containerd');

export function containerdSocket(node: number): string {
  return join(nodeHome(node), 'containerd.sock');
}

export function resolverConfig(node: number): string {
  return join(nodeHome(node), 'resolv.conf');
}

/** Writes the node's configuration, and returns the script that starts it. */
export function writeNodeFiles(node: number, layout: CgroupLayout): string {
  const home = nodeHome(node);
  mkdirSync(join(home, 'cni'), { recursive: true });
  const files = {
    'cni/lab.conflist': JSON.stringify(podNetwork(node)),
    'containerd.toml': containerdConfig(node),
    'kubelet.json': JSON.stringify(kubeletConfig(node)),
    'resolv.conf': `nameserver ${controlPlaneAddress}\nsearch default.svc.cluster.local svc.cluster.local cluster.local\n`,
    'isolate.sh': isolateScript(node, layout),
    'boot.sh': bootScript(node, layout),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(home, name), text);
  return join(home, 'isolate.sh');
}

/** Runs in the node's network and cgroup namespaces, and enters the rest. */
function isolateScript(node: number, layout: CgroupLayout): string {
  const unshare = 'unshare --mount --propagation slave --uts --ipc --pid --fork --mount-proc';
  return [
    ...nodeVacateLines(layout, nodeName(node)),
    `exec ${unshare} catatonit -- sh -e ${nodeHome(node)}/boot.sh`,
    '',
  ].join('\n');
}

/** The kubelet insists on these values, which are machine-wide. It finds them in private files. */
const kubeletSysctls = {
  'kernel/keys/root_maxbytes': 25_000_000,
  'kernel/keys/root_maxkeys': 1_000_000,
  'kernel/panic': 10,
  'kernel/panic_on_oops': 1,
  'vm/overcommit_memory': 1,
  'vm/panic_on_oom': 0,
};

function bootScript(node: number, layout: CgroupLayout): string {
  const home = nodeHome(node);
  const kubeconfig = `--kubeconfig=${kubeconfigPath('node')}`;
  // Zero leaves the machine's connection tracking as it is.
  const conntrack = ['max-per-core', 'tcp-timeout-established', 'tcp-timeout-close-wait']
    .map((setting) => `--conntrack-${setting}=0`)
    .join(' ');
  return [
    'cd /',
    `echo ${nodeName(node)} >/proc/sys/kernel/hostname`,
    'mount -t tmpfs run /run',
    'mount -t sysfs sysfs /sys',
    ...nodeMountLines(layout),
    ...Object.entries(kubeletSysctls).flatMap(([name, value], index) => [
      `echo ${value} >/run/sysctl-${index}`,
      `mount --bind /run/sysctl-${index} /proc/sys/${name}`,
    ]),
    ...[...borrowedFolders, '/var/log'].flatMap((folder) => [
      `mkdir -p ${home}${folder} ${folder}`,
      `mount --bind ${home}${folder} ${folder}`,
    ]),
    'mount --make-rshared /',
    `containerd --config=${home}/containerd.toml &`,
    `timeout 60 sh -c 'until [ -S ${containerdSocket(node)} ]; do sleep 0.05; done'`,
    `kube-proxy ${kubeconfig} --cluster-cidr=${podRange} --oom-score-adj=0 ${conntrack} &`,
    `exec kubelet ${kubeconfig} --config=${home}/kubelet.json --node-ip=${nodeAddress(node)}`,
    '',
  ].join('\n');
}

function podNetwork(node: number): object {
  // Leases live in /run, so that a power cut frees them.
  const ipam = { type: 'host-local', dataDir: '/run/ipam', subnet: nodePodRange(node), routes: [{ dst: '0.0.0.0/0' }] };
  return { cniVersion: '1.0.0', name: 'lab', plugins: [{ type: 'ptp', ipam }] };
}

function containerdConfig(node: number): string {
  return `version = 2
root = "${containerdRoot(node)}"
disabled_plugins = ["io.containerd.internal.v1.opt"]

[debug]
level = "warn"

[grpc]
address = "${containerdSocket(node)}"

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${pauseImageName}"
disable_apparmor = true
disable_hugetlb_controller = true
# Lowering an OOM score needs CAP_SYS_RESOURCE, which root in a sandbox often lacks.
restrict_oom_score_adj = true

[plugins."io.containerd.grpc.v1.cri".registry.mirrors."${registryAddress}"]
endpoint = ["http://${registryAddress}"]

[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = "${state.bin}"
conf_dir = "${nodeHome(node)}/cni"
`;
}

function kubeletConfig(node: number): object {
  return {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    authentication: { anonymous: { enabled: true }, webhook: { enabled: false } },
    authorization: { mode: 'AlwaysAllow' },
    cgroupDriver: 'cgroupfs',
    clusterDNS: [controlPlaneAddress],
    clusterDomain: 'cluster.local',
    containerRuntimeEndpoint: `unix://${containerdSocket(node)}`,
    failSwapOn: false,
    oomScoreAdj: 0,
    resolvConf: '',
    volumePluginDir: '/var/lib/kubelet/volume-plugins',
    // The disk is the machine's, however full, and an image once collected could not be pulled again.
    evictionHard: { 'imagefs.available': '0%', 'nodefs.available': '0%' },
    imageGCHighThresholdPercent: 100,
  };
}
