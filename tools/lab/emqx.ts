import { runClient } from './cluster/api.ts';
import { realEmqx, standInVersions } from './images/emqx.ts';
import { loadArchive } from './images/load.ts';
import type { Progress } from './progress.ts';

/** For a chart that has just been installed, whose Engine names the official images. */
export async function provideEmqx(progress: Progress): Promise<void> {
  const real = realEmqx();
  if (real) {
    progress(`Loading the real EMQX from ${real.archive}`);
    return loadArchive(real.archive);
  }
  progress('Pointing the Engine emqx at a stand-in, which is not EMQX');
  const patch = JSON.stringify({ spec: { versions: standInVersions } });
  await runClient(['kubectl', 'patch', 'engines.baton.dev', 'emqx', '--type=merge', '--patch', patch]);
}
