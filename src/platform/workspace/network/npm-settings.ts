import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { findProgram, type Machine } from '../commands/shells';
import { realOf, textOrEmpty } from '../files/attempt';

type Setting = [name: string, value: string];

/** Where npm defines its defaults, below its own folder. */
const DEFINITIONS = 'node_modules/@npmcli/config/lib/definitions/definitions.js';
const DEFAULT_REGISTRY = /\('registry', \{\s*default: '([^']+)'/;
const SETTING = /^\s*([^\s#;=]+)\s*=\s*["']?([^"'#;\r\n]*)/gm;

/**
 * Returns the registries that npm uses outside any project, as its files and variables name them. Starting npm to ask
 * takes 0.2 s of CPU and 65 MiB. Returns undefined if `npm` is not a link into its package, as with a version manager's shim.
 */
export function npmRegistries(machine: Machine): string[] | undefined {
  const { env } = machine;
  const [own, nodePrefix] = ['npm', 'node'].map((name) => {
    const program = findProgram(name, machine);
    return program && join(realOf(program) ?? program, '../..');
  });
  const registry = own && DEFAULT_REGISTRY.exec(textOrEmpty(join(own, DEFINITIONS)))?.[1];
  if (!own || !nodePrefix || !registry) return undefined;

  const variables = Object.entries(env).flatMap(([name, value]): Setting[] => {
    const key = /^npm_config_(.+)/i.exec(name)?.[1];
    return key && value ? [[key.toLowerCase().replaceAll('_', '-'), value]] : [];
  });
  const [builtin, fromFiles] = [settingsIn(join(own, 'npmrc')), [] as Setting[]];
  /** A later setting wins. Each file's place can be set by those that win over it, and by the builtin one. */
  const settings = (): Map<string, string> =>
    new Map(
      [['registry', registry] as Setting, ...builtin, ...fromFiles, ...variables].map(([name, value]) => [
        name,
        value.replace(/\$\{(\w+)\??\}/g, (_, variable: string) => env[variable] ?? ''),
      ]),
    );
  const pathOf = (name: string, usual: string): string =>
    resolve('/', (settings().get(name) ?? usual).replace(/^~(?=\/)/, env.HOME || homedir()));
  fromFiles.unshift(...settingsIn(pathOf('userconfig', '~/.npmrc')));
  const prefix = pathOf('prefix', env.PREFIX || join(env.DESTDIR ?? '', nodePrefix));
  fromFiles.unshift(...settingsIn(pathOf('globalconfig', join(prefix, 'etc/npmrc'))));
  return [...settings()].flatMap(([name, value]) => (/^(@[^:]+:)?registry$/.test(name) ? value : []));
}

function settingsIn(file: string): Setting[] {
  const [outsideSections = ''] = textOrEmpty(file).split(/^\[/m);
  return [...outsideSections.matchAll(SETTING)].map(([, name = '', value = '']) => [name, value.trim()]);
}
