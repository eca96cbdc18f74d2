import assert from 'node:assert/strict';
import { longhaul } from './cli';

export const openMissions = [];

export async function closeMissions() {
  const missions = openMissions.splice(0);
  for (const { root, model } of missions) {
    if (model.detached) await longhaul(root, ['stop']);
    await model.close();
  }
  // The scripted model is as strict as a real service, and no test's mission may upset it.
  assert.deepEqual(
    missions.flatMap(({ model, mayBeRefused }) => (mayBeRefused ? [] : model.refusals)),
    [],
  );
}

/** For a parallel run, in which a hook that a shared module sets holds only for a worker's first file. */
export const mochaHooks = { afterEach: closeMissions };
