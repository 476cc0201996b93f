/** Who else has a say in what is to be adopted, and the steps that release it. */
import { trackerOf } from '../api/gitops.ts';
import { LABEL, MANAGER } from '../api/names.ts';
import { selects } from '../kube/label-selector.ts';
import type { DisruptionBudget, KubeObject, Pod } from '../kube/objects.ts';

const HELM_RELEASE = 'meta.helm.sh/release-name';

const RELEASE_STEPS: Record<string, string> = {
  Flux: 'Suspend its Kustomization or HelmRelease, take the object out of Git with pruning off, and remove its fluxcd.io labels.',
  'Argo CD':
    'Turn automatic sync off, take the object out of Git without pruning it, and remove its argocd.argoproj.io label or annotation.',
};

/** `own` is the StatefulSet, whose claims may name it as their owner. */
export function ownerObstacles(objects: KubeObject[], own: KubeObject | undefined): string[] {
  return objects.flatMap(({ kind, metadata }) => {
    const owner = metadata.ownerReferences?.find(({ uid }) => uid !== own?.metadata.uid);
    if (owner)
      return `${kind} ${metadata.name} belongs to ${owner.kind} ${owner.name}. Stop the operator of that, and delete ${owner.name} with --cascade=orphan.`;
    // A StatefulSet's claims have the labels of its template, and no tool applies them.
    const tracker = own && kind === 'PersistentVolumeClaim' ? undefined : trackerOf(metadata);
    return tracker === undefined
      ? []
      : `${tracker} would undo what Baton does to ${kind} ${metadata.name}. ${RELEASE_STEPS[tracker]}`;
  });
}

export function helmNotes(objects: KubeObject[]): string[] {
  const releases = new Set(objects.flatMap(({ metadata }) => metadata.annotations?.[HELM_RELEASE] ?? []));
  return [...releases].map(
    (name) =>
      `Neither upgrade nor uninstall the Helm release ${name} from now on. To have Helm forget it, and keep its objects: kubectl delete secret -l owner=helm,name=${name}`,
  );
}

/** One that counts the old pods alone would hold the last of them for ever. */
export function budgetObstacles(budgets: DisruptionBudget[], pods: Pod[]): string[] {
  return budgets
    .filter(({ metadata }) => metadata.labels?.[LABEL.managedBy] !== MANAGER)
    .filter(({ spec: { selector } }) => selector && pods.some(({ metadata }) => selects(selector, metadata.labels)))
    .map(
      ({ metadata }) => `PodDisruptionBudget ${metadata.name} would keep the old pods. Delete it: Baton makes its own.`,
    );
}
