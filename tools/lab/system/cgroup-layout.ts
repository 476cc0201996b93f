import { join, relative } from 'node:path';
import { z } from 'zod';
import { shellQuote } from './exec.ts';
import type { Mount } from './mounts.ts';

const labGroup = 'baton-lab';
const cgroupRoot = '/sys/fs/cgroup';

export const cgroupLayoutSchema = z.object({
  version: z.literal([1, 2]),
  /** The lab's own group in each hierarchy. Version 2 has one hierarchy, with no controller names. */
  hierarchies: z.array(z.object({ controllers: z.array(z.string()), path: z.string() })),
});
export type CgroupLayout = z.infer<typeof cgroupLayoutSchema>;

/**
 * Version 1 nests the lab below its caller, inside the caller's limits. Version 2 cannot, because a group
 * that holds a process may not pass controllers down, so there the lab sits below the root.
 */
export function chooseLayout(mounts: Mount[], procSelfCgroup: string): CgroupLayout {
  if (mounts.findLast(({ point }) => point === cgroupRoot)?.type === 'cgroup2') {
    return { version: 2, hierarchies: [{ controllers: [], path: join(cgroupRoot, labGroup) }] };
  }
  const hierarchies = procSelfCgroup.split('\n').flatMap((line) => {
    const [, names, own] = /^\d+:([^:]+):(.*)$/.exec(line) ?? [];
    if (names === undefined || own === undefined) return [];
    const controllers = names.split(',');
    const mount = mounts.find(
      ({ type, options }) => type === 'cgroup' && controllers.every((c) => options.includes(c)),
    );
    return mount ? [{ controllers, path: join(mount.point, relative(mount.root, own), labGroup) }] : [];
  });
  if (hierarchies.length === 0) throw new Error(`No cgroup file system is mounted at ${cgroupRoot}. Mount one first.`);
  return { version: 1, hierarchies };
}

/** Shell lines that move the shell into a group below the lab's. */
export function joinLines(layout: CgroupLayout, group: string): string[] {
  return layout.hierarchies.map(({ path }) => `echo $$ >${shellQuote(join(path, group, 'cgroup.procs'))}`);
}

/** Where a node's own processes live. Version 2 needs the node's group empty, to pass controllers to the pods. */
export function nodeSystemGroup(layout: CgroupLayout, node: string): string {
  return layout.version === 2 ? join(node, 'system') : node;
}

/** Shell lines that move a starting node from its group to where its own processes live. */
export function nodeVacateLines(layout: CgroupLayout, node: string): string[] {
  if (layout.version === 1) return [];
  const group = nodeSystemGroup(layout, node);
  return [
    ...layout.hierarchies.map(({ path }) => `mkdir ${shellQuote(join(path, group))}`),
    ...joinLines(layout, group),
  ];
}

/** Shell lines that show a node, in its own mount and cgroup namespaces, its group as the root. */
export function nodeMountLines(layout: CgroupLayout): string[] {
  if (layout.version === 2) {
    return [
      `mount -t cgroup2 cgroup2 ${cgroupRoot}`,
      `sed 's/[^ ][^ ]*/+&/g' ${cgroupRoot}/cgroup.controllers >${cgroupRoot}/cgroup.subtree_control`,
    ];
  }
  const mountHierarchy = (controllers: string[]): string[] => {
    const names = controllers.map((controller) => controller.replace('name=', ''));
    const folder = names.join(',');
    const options = controllers.every((c) => c.startsWith('name=')) ? ['none', ...controllers] : controllers;
    return [
      `mkdir ${cgroupRoot}/${folder}`,
      `mount -t cgroup -o ${options.join(',')} cgroup ${cgroupRoot}/${folder}`,
      ...(names.length > 1 ? names.map((name) => `ln -s ${folder} ${cgroupRoot}/${name}`) : []),
    ];
  };
  return [
    `mount -t tmpfs cgroups ${cgroupRoot}`,
    ...layout.hierarchies.flatMap(({ controllers }) => mountHierarchy(controllers)),
  ];
}
