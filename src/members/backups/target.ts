import type { MemberSet } from '../../api/member-set.ts';
import type { Sources } from '../../control/caches.ts';
import { rootOf, subjectKey } from '../../control/operations.ts';

/** The set that has the repository, of the Cluster or MemberSet with this subject key. */
export function backedUpSet(key: string, { memberSets }: Pick<Sources, 'memberSets'>): MemberSet | undefined {
  const [namespace, , name] = key.split('/');
  const sets = [memberSets.get(`${namespace}/${name}`) ?? [], memberSets.indexed(`${namespace}/${name}`)].flat();
  return sets.find((set) => set.spec.backup && subjectKey(rootOf(set)) === key);
}
