import { languageOf } from '../../../../lib/source-tokens';
import { isTestPath } from '../../../proof/model/split/test-paths';

/** What tests read, as opposed to what a runner runs. */
export function isTestData(path: string): boolean {
  if (!isTestPath(path)) return false;
  return !languageOf(path) || /(^|\/)(testdata|__snapshots__|goldens?)\//.test(path);
}

/** Other people's code, and what a build makes. */
export function isForeign(path: string): boolean {
  return /(^|\/)(node_modules|_?vendor(ed)?|third[-_]party|\.?venv|site-packages|__pycache__|dist)\/|\.min\.\w+$/.test(
    path,
  );
}
