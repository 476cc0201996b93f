/** All that comes before the first change. It ends in a plan that is fixed, or in what stands in the way of one. */
import type { Adopt, Adoption } from '../api/bootstrap.ts';
import { LABEL } from '../api/names.ts';
import { listOf } from '../base/wording.ts';
import type { Effect } from '../control/effects.ts';
import type { Installation } from '../members/installation.ts';
import { hasSecrets } from '../members/presence.ts';
import type { Snapshot } from '../members/snapshot.ts';
import { gatherFindings } from './findings.ts';
import type { Premises } from './premises.ts';
import { dismiss, scoutsAmong } from './survey.ts';

/** What the scouts saw is acted on for this long. It is also how often they look again at what they have refused. */
const SURVEY_HOLDS_MS = 60_000;

export interface Step {
  adoption: Adoption;
  effects: Effect[];
}

export function planChecks(snapshot: Snapshot, adopt: Adopt, premises: Premises, installation: Installation): Step {
  const { set, policy, date } = snapshot;
  const { found, survey, consent, hasEvidentObstacle } = gatherFindings(snapshot, adopt, premises, installation);
  const { obstacles, unlabelled } = found;
  const step = (phase: Adoption['phase'], message: string, effects = survey.effects): Step => ({
    adoption: { ...found, phase, message },
    effects,
  });

  const isHeld = policy.isPaused || policy.isStopped;
  const isWanted = !hasEvidentObstacle && unlabelled.length === 0 && !isHeld;
  const isStale = isWanted && date.getTime() - (survey.endedAt ?? Infinity) > SURVEY_HOLDS_MS;
  const again = isStale ? dismiss(scoutsAmong(snapshot, premises.pods)) : survey.effects;
  const last = set.status?.adoption;
  if (survey.wait !== undefined)
    return last?.phase === 'Refused' && !survey.isStuck
      ? { adoption: last, effects: survey.effects }
      : step('Checking', survey.wait);
  if (obstacles.length > 0) return step('Refused', `Nothing was changed. ${obstacles.join(' ')}`, again);
  if (!hasSecrets(snapshot)) return step('Checking', "Baton waits for the set's keyring and credentials.", []);
  if (unlabelled.length > 0) {
    const objects = listOf(unlabelled.map(({ kind, name }) => `${kind} ${name}`));
    return step(
      'AwaitingConsent',
      `Nothing stands in the way. Baton begins once the label ${LABEL.adopt}=${consent} is on ${objects}. "baton adopt" shows the plan, and adds it.`,
    );
  }
  if (isHeld)
    return step(
      'AwaitingConsent',
      'Nothing stands in the way. Baton begins once the spec is neither paused nor stopped.',
    );
  if (isStale) return step('Checking', 'Baton reads the data once more before it begins.', again);
  return step('Replacing', 'The adoption begins.', dismiss(scoutsAmong(snapshot, premises.pods)));
}
