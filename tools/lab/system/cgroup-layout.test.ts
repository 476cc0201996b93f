import { describe, expect, it } from 'vitest';
import { chooseLayout, joinLines, nodeMountLines, nodeSystemGroup, nodeVacateLines } from './cgroup-layout.ts';
import { parseMounts } from './mounts.ts';

describe('cgroup v1', () => {
  const mounts = parseMounts(`30 25 0:26 / /sys/fs/cgroup ro shared:9 - tmpfs tmpfs ro,mode=755
31 30 0:27 / /sys/fs/cgroup/unified rw shared:10 - cgroup2 cgroup2 rw
32 30 0:28 / /sys/fs/cgroup/systemd rw - cgroup cgroup rw,xattr,name=systemd
33 30 0:29 / /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct
34 30 0:30 /docker/abc /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory
`);
  const layout = chooseLayout(
    mounts,
    '4:rdma:/\n3:memory:/docker/abc/job\n2:cpu,cpuacct:/user\n1:name=systemd:/\n0::/\n',
  );

  it("nests the lab below the caller's group in each mounted hierarchy", () => {
    expect(layout.version).toBe(1);
    expect(layout.hierarchies.map(({ path }) => path)).toEqual([
      '/sys/fs/cgroup/memory/job/baton-lab',
      '/sys/fs/cgroup/cpu,cpuacct/user/baton-lab',
      '/sys/fs/cgroup/systemd/baton-lab',
    ]);
  });

  it('mounts joint controllers together, under each of their names', () => {
    expect(nodeMountLines(layout)).toEqual(
      expect.arrayContaining([
        'mount -t cgroup -o cpu,cpuacct cgroup /sys/fs/cgroup/cpu,cpuacct',
        'ln -s cpu,cpuacct /sys/fs/cgroup/cpuacct',
        'mount -t cgroup -o none,name=systemd cgroup /sys/fs/cgroup/systemd',
      ]),
    );
  });

  it("keeps a node's processes in the node's group", () => {
    expect(nodeSystemGroup(layout, 'n1')).toBe('n1');
    expect(nodeVacateLines(layout, 'n1')).toEqual([]);
  });
});

describe('cgroup v2', () => {
  const mounts = parseMounts('35 24 0:30 / /sys/fs/cgroup rw shared:9 - cgroup2 cgroup2 rw,nsdelegate\n');
  const layout = chooseLayout(mounts, '0::/user.slice/session-1.scope\n');

  it("puts the lab below the root, since the caller's group holds processes", () => {
    expect(joinLines(layout, 'etcd')).toEqual(["echo $$ >'/sys/fs/cgroup/baton-lab/etcd/cgroup.procs'"]);
  });

  it("empties a node's group, then passes its controllers to the pods", () => {
    expect(nodeVacateLines(layout, 'n1')).toEqual([
      "mkdir '/sys/fs/cgroup/baton-lab/n1/system'",
      "echo $$ >'/sys/fs/cgroup/baton-lab/n1/system/cgroup.procs'",
    ]);
    expect(nodeMountLines(layout)).toEqual([
      'mount -t cgroup2 cgroup2 /sys/fs/cgroup',
      expect.stringMatching(/cgroup\.controllers >\/sys\/fs\/cgroup\/cgroup\.subtree_control$/),
    ]);
  });
});

it('refuses a machine with no cgroup mounted', () => {
  expect(() => chooseLayout([], '0::/\n')).toThrow('No cgroup file system');
});
