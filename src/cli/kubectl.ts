import type { ApiFlags } from './flags.ts';

/** What makes kubectl reach the same cluster as the same user. */
export function kubectlFlags({ kubeconfig, context, as, asGroup = [] }: ApiFlags): string[] {
  return [
    ...Object.entries({ kubeconfig, context, as }).flatMap(([flag, value]) => (value ? [`--${flag}=${value}`] : [])),
    ...asGroup.map((group) => `--as-group=${group}`),
  ];
}
