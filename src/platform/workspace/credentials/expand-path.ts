import { readdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { attempt } from '../files/attempt';

/** Returns a function that turns a path of a `Store` into the absolute paths that it stands for, which may not exist. */
export function pathExpander(env: NodeJS.ProcessEnv, commonDir: string): (path: string) => string[] {
  const home = env.HOME ?? homedir();
  const support = join(home, 'Library/Application Support');
  const places: Record<string, (string | undefined)[]> = {
    '': ['/'],
    '~': [home],
    $CONFIG: [env.XDG_CONFIG_HOME, join(home, '.config'), support, env.APPDATA],
    $DATA: [env.XDG_DATA_HOME, join(home, '.local/share'), support],
    $STATE: [env.XDG_STATE_HOME, join(home, '.local/state')],
    $CACHE: [env.XDG_CACHE_HOME, join(home, '.cache')],
    $RUNTIME: [env.XDG_RUNTIME_DIR, `/run/user/${process.getuid?.()}`],
    $TMP: [tmpdir(), '/tmp'],
    $REPOSITORY: [commonDir],
  };
  const listings = new Map<string, string[]>();
  const namesIn = (folder: string): string[] => {
    const names = listings.get(folder) ?? attempt(() => readdirSync(folder)) ?? [];
    listings.set(folder, names);
    return names;
  };
  const step = (folders: string[], part: string): string[] => {
    if (!part.includes('*')) return folders.map((folder) => join(folder, part));
    const pattern = new RegExp(`^${part.replaceAll('.', '\\.').replaceAll('*', '.*')}$`);
    return folders.flatMap((folder) =>
      namesIn(folder).flatMap((name) => (pattern.test(name) ? join(folder, name) : [])),
    );
  };
  return (path) => {
    const [first = '', ...parts] = path.split('/');
    const starts = places[first] ?? pathsIn(env[first.slice(1)] ?? '');
    return parts.reduce(step, [...new Set(starts.flatMap((start) => (start && isAbsolute(start) ? start : [])))]);
  };
}

/** Returns the paths in a variable, which may be a list as `KUBECONFIG` is, or the address of a D-Bus socket. */
function pathsIn(value: string): string[] {
  return value.replace(/^unix:path=([^,;]*).*/, '$1').split(delimiter);
}
