import { changedTests } from './changed-tests';
import { changedConfiguration } from './configuration';
import { changedData } from './expected-output';
import { isForeign, isTestData, isTestPath } from './paths';
import { changedScripts } from './scripts';
import { standIns } from './stand-ins';
import { type Alarm, distinct, normalised, type TextChange } from './text-change';

export { isTestPath };

/**
 * What makes the baseline's tests easier to pass, among all that changed since. `commands` are the pinned commands and
 * checks. An unchanged package.json or Makefile may be given too, and then the scripts that it runs are followed.
 */
export function weakeningsIn(changes: TextChange[], commands: string[]): Alarm[] {
  const all = changes.map(normalised).filter(({ path }) => !isForeign(path));
  const changed = all.filter(({ before, after }) => before !== after);
  const { alarms, checkers } = changedScripts(all, commands);
  const isSource = ({ path }: TextChange): boolean =>
    isTestPath(path) ? !isTestData(path) : path.endsWith('.rs') || checkers.has(path);
  const data = changed.filter(({ path }) => isTestData(path) && !checkers.has(path));
  return distinct([
    ...changedTests(changed.filter(isSource)),
    ...changedData(data, changed),
    ...standIns(changed),
    ...alarms,
    ...changedConfiguration(changed),
  ]);
}
