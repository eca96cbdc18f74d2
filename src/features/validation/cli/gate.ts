import { json as readJson } from 'node:stream/consumers';
import { describeFailure } from '../../../core/evidence';
import { ModelSettings, readModelSettings } from '../../../core/models/settings';
import { hostWith, repositoryHere } from '../../../hosts/cli/environment';
import { EXIT, print, printJson } from '../../../hosts/cli/output';
import { showProgress } from '../../../hosts/cli/progress';
import { untilSignalled } from '../../../hosts/cli/signals';
import { openForRunner } from '../../../hosts/runner/launch';
import { runGate } from '../../../hosts/runner/runner';
import { someOf } from '../../../lib/text';
import { findMission } from '../../../platform/store/layout';

export async function gate(
  id: string | undefined,
  flags: { json?: boolean; settingsOnInput?: boolean },
): Promise<number> {
  const { json } = flags;
  // A host passes the model's settings on standard input, as for a runner, to keep the key out of the environment.
  const given = flags.settingsOnInput ? ModelSettings.parse(await readJson(process.stdin)) : undefined;
  const repository = await repositoryHere();
  const host = {
    ...hostWith(given),
    onEvent: json ? undefined : showProgress({}),
  };
  const session = await openForRunner(repository, findMission(repository.commonDir, id), host);
  const signal = untilSignalled(new Error('The gate was interrupted.'));
  const failures = await runGate(
    session,
    () => given ?? readModelSettings(process.env, undefined, session.mission.options),
    signal,
  );
  const passed = failures.length === 0;
  const changedSince = session.mission.validation.history.at(-1)?.end?.changedSince ?? [];
  if (json) printJson({ id: session.mission.id, passed, failures, changedSince });
  else {
    print(
      passed
        ? '\nThe gate passes on this tree.'
        : ['\nThe gate fails on this tree:', ...failures.map(describeFailure)].join('\n  '),
    );
    if (changedSince.length > 0) print(`These changed while it ran, and are not covered: ${someOf(changedSince, 10)}`);
  }
  return passed ? EXIT.success : EXIT.notDone;
}
