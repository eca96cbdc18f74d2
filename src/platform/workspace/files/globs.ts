import picomatch from 'picomatch';
import { normalGlob } from '../../../core/scope';

/**
 * Whether a path is, or lies below, one that the globs name, in any letter case. A glob without a slash holds in
 * every folder. `!glob` takes paths back out, wherever it stands in the list.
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
