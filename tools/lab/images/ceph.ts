import { type ImageRecipe, shellPackages, unpinned } from './recipe.ts';

const version = '16.2.15';

/** `ceph` itself is a Python program, and the agent uses its library too. */
const commandLine = unpinned(
  'python3-minimal',
  'python3.11-minimal',
  'libpython3.11-stdlib',
  'python3-ceph-argparse',
  'python3-rados',
  'python3-prettytable',
  'python3-wcwidth',
);

/** The daemon and the commands, and none of a cluster's own servers. */
export const cephImage: ImageRecipe = {
  name: `quay.io/ceph/ceph:v${version}`,
  packages: { 'ceph-common': version, 'rbd-mirror': version, ...commandLine, ...shellPackages },
  user: { name: 'ceph', id: 167, home: '/var/lib/ceph' },
  remove: ['/usr/bin/ceph-dencoder', '/usr/lib/x86_64-linux-gnu/ceph/denc', '/usr/bin/radosgw-admin'],
};

/** The tree that the lab's sites run in. It is never made into an image. */
export const cephServers: ImageRecipe = {
  ...cephImage,
  // It is only another name for libboost-python1.74.0.
  without: ['libboost-python1.74.0-py311'],
  packages: {
    ...cephImage.packages,
    ...Object.fromEntries(['ceph-base', 'ceph-mon', 'ceph-mgr', 'ceph-osd'].map((name) => [name, version])),
    ...unpinned('ceph-mgr-modules-core', 'python3-ceph-common', 'python3-rbd', 'python3-cephfs', 'python3-yaml'),
    ...unpinned('python3-dateutil', 'python3-six', 'python3-pkg-resources', 'python3-distutils', 'python3-bcrypt'),
    ...unpinned('python3-openssl', 'python3-cryptography', 'python3-cffi-backend', 'python3-requests'),
    ...unpinned('python3-urllib3', 'python3-idna', 'python3-certifi', 'python3-charset-normalizer'),
  },
};
