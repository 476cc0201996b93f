/** One of an Engine's components in one Cluster, and the names and labels of what is made for it. */
import type { Cluster, Pinned } from '../api/cluster.ts';
import type { Engine, Parameter, Runtime } from '../api/engine.ts';
import { LABEL, MANAGER, memberSetName } from '../api/names.ts';

export interface Component {
  cluster: Cluster;
  name: string;
  version: string;
  image: string;
  runtime: Runtime;
  catalogue: Record<string, Parameter>;
  /** Whether it depends on another component, or another on it. Such tiers share a Service and a Secret. */
  isTier: boolean;
  /** The components that depend on it, whether or not the Cluster lists them. */
  dependents: string[];
}

export function componentsOf(
  cluster: Cluster,
  engine: Engine | undefined,
  { version, image, components }: Pinned,
): Component[] {
  return Object.entries(components).map(([name, runtime]) => {
    const catalogue = engine?.spec.components[name]?.parameters ?? {};
    const dependents = Object.keys(components).filter((other) => components[other]?.dependsOn === name);
    const isTier = runtime.dependsOn !== undefined || dependents.length > 0;
    return { cluster, name, version, image, runtime, catalogue, isTier, dependents };
  });
}

/** A component that depends on another runs only where the Cluster lists it. */
export const isAskedFor = ({ cluster, name, runtime }: Component): boolean =>
  runtime.dependsOn === undefined || cluster.spec.components?.[name] !== undefined;

/** An Engine that gains a tier later renames nothing. */
export function sharedNameOf({ metadata, spec, status }: Cluster): string | undefined {
  if (status?.pinned) return status.entry;
  return memberSetName(metadata.name, spec.engine.replaceAll('.', '-')).slice(0, 63).replace(/-+$/, '');
}

/** The Service that the application's Secret points to, and is named after. */
export function entryNameOf({ cluster, name, runtime, isTier }: Component): string {
  return (
    (isTier ? sharedNameOf(cluster) : undefined) ?? memberSetName(cluster.metadata.name, runtime.dependsOn ?? name)
  );
}

export function labelsOf({ cluster, name }: Component): Record<string, string> {
  return {
    [LABEL.cluster]: cluster.metadata.name,
    [LABEL.component]: name,
    [LABEL.name]: cluster.spec.engine,
    [LABEL.instance]: cluster.metadata.name,
    [LABEL.appComponent]: name,
    [LABEL.managedBy]: MANAGER,
  };
}
