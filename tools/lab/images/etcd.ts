import { type ImageRecipe, shellPackages } from './recipe.ts';

const version = '3.4.23';

export const etcdImages: ImageRecipe[] = [
  {
    name: `quay.io/coreos/etcd:v${version}`,
    packages: { 'etcd-server': version, 'etcd-client': version },
    links: { '/usr/local/bin/etcd': '/usr/bin/etcd', '/usr/local/bin/etcdctl': '/usr/bin/etcdctl' },
    run: { Cmd: ['/usr/local/bin/etcd'] },
  },
  // For actions that need a shell, which etcd's own image lacks.
  {
    name: `baton.local/etcd-tools:${version}`,
    packages: { 'etcd-client': version, ...shellPackages },
    links: { '/usr/local/bin/etcdctl': '/usr/bin/etcdctl' },
    run: { Cmd: ['bash'] },
  },
];
