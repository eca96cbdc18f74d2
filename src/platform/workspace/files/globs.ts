import picomatch from 'picomatch';
import { normalGlob } from '../../../core/scope';

/**
 * Returns a case-insensitive test for whether a path, or a folder above it, matches one of the globs. A glob without a
 * slash matches in every folder. `!glob` excludes paths, wherever it is in the list.
 */
export function selectorOf(globs: string[]): (path: string) => boolean {
  const selected = anyOf(globs.filter((glob) => !glob.startsWith('!')));
  const spared = anyOf(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (path) => selected(path) && !spared(path);
}

function anyOf(written: string[]): (path: string) => boolean {
  const globs = written.map((glob) => (/[\\/]./.test(glob) ? normalGlob(glob) : `**/${normalGlob(glob)}`));
  return picomatch([...globs, ...globs.map((glob) => `${glob}/**`)], { dot: true, nocase: true, nonegate: true });
}
