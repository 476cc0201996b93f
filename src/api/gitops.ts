/** What Baton knows of the tools that apply manifests from Git. */
import type { ObjectMeta } from '../kube/objects.ts';

const MARKS = {
  'kustomize.toolkit.fluxcd.io/name': 'Flux',
  'helm.toolkit.fluxcd.io/name': 'Flux',
  'argocd.argoproj.io/tracking-id': 'Argo CD',
  'argocd.argoproj.io/instance': 'Argo CD',
};

/** The tool that has marked an object as its own, if any. */
export function trackerOf({ labels, annotations }: ObjectMeta): string | undefined {
  return Object.entries(MARKS).find(([key]) => labels?.[key] ?? annotations?.[key])?.[1];
}

/**
 * For what has no owner reference. Argo CD may track by the label app.kubernetes.io/instance, and would then prune
 * the claims of a Cluster that has its Application's name.
 */
export const NOT_FROM_GIT = {
  'argocd.argoproj.io/compare-options': 'IgnoreExtraneous',
  'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
};
