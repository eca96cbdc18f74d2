import * as vscode from 'vscode';
import { questionOf } from '../../../app/questions';
import type { ExampleCopies } from '../example/copies';
import type { MissionFollower } from '../mission/follower';

const WALKTHROUGH = 'longhaul.longhaul#firstMission';

/** Maps a context key and its value to the walkthrough steps that they complete. */
const STEPS: Partial<Record<string, string[]>> = {
  'longhaul.missionKind example': ['example'],
  'longhaul.isCalibrated true': ['review'],
  'longhaul.state done': ['proof'],
  'longhaul.missionKind own': ['model', 'start'],
};

/** Maintains the context keys that package.json's `when` clauses read. They are unset until the first poll. */
export function setContextKeys(follower: MissionFollower, examples: ExampleCopies): vscode.Disposable {
  const current = new Map<string, unknown>();
  return follower.onDidChange(({ view }) => {
    const absent = follower.damage ? 'damaged' : 'none';
    const keys = {
      'longhaul.hasMission': view !== undefined,
      'longhaul.state': follower.summary?.state ?? absent,
      'longhaul.question': (view && questionOf(view.mission)?.kind) ?? '',
      'longhaul.hasSlices': (view?.mission.slices.length ?? 0) > 0,
      'longhaul.isCalibrated': view?.mission.review.calibration?.state === 'approved',
      'longhaul.missionKind': view ? (examples.isScripted(view) ? 'example' : 'own') : '',
      'longhaul.canRedo': (view?.mission.delivery.undos.length ?? 0) > 0,
      'longhaul.inWorktree': view?.mission.place !== undefined,
    };
    for (const [key, value] of Object.entries(keys)) {
      if (current.get(key) === value) continue;
      current.set(key, value);
      void vscode.commands.executeCommand('setContext', key, value);
      STEPS[`${key} ${value}`]?.forEach(markStepComplete);
    }
  });
}

/**
 * Completes a walkthrough step directly. VS Code misses `onContext` events that fire before it has loaded the
 * walkthroughs, as in the example's new window. This command fails at that stage, but still records the step.
 */
function markStepComplete(step: string): void {
  vscode.commands.executeCommand('welcome.markStepComplete', `${WALKTHROUGH}#${step}`).then(undefined, () => undefined);
}
