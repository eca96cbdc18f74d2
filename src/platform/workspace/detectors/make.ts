import { MAKEFILES, type MakeRules, makeRules, prerequisitesOf } from '../../../lib/makefile';
import type { Commands, Folder } from './folder';

/**
 * Finds the Make targets. One gives way to the command in `others` if it needs a program that is not installed, or if it
 * also runs the tests, as `all` often does.
 */
export async function detectMake(folder: Folder, others: Commands): Promise<Commands> {
  const file = MAKEFILES.find((name) => folder.has(name));
  const rules = makeRules(file ? await folder.text(file) : '');
  const existing = (...names: string[]): string[] => names.filter((name) => rules.has(name));
  const make = async (kind: keyof Commands, target: string | undefined): Promise<string | undefined> =>
    target && (!others[kind] || (await hasPrograms(folder, rules, target))) ? `make ${target}` : undefined;
  const [test] = existing('test', 'tests', 'check');
  const withoutTests = (kind: keyof Commands, ...names: string[]): Promise<string | undefined> => {
    const targets = existing(...names);
    const apart = targets.find((target) => !test || !prerequisitesOf(rules, target).includes(test));
    return make(kind, apart ?? (others[kind] ? undefined : targets[0]));
  };
  return {
    // `make install` is not used: by convention it installs the program itself, not its dependencies.
    install: await make('install', existing('deps', 'install-deps')[0]),
    test: await make('test', test),
    lint: await withoutTests('lint', 'lint'),
    typecheck: await withoutTests('typecheck', 'typecheck', 'type-check'),
    build: await withoutTests('build', 'build', 'all'),
  };
}

/** Whether make is installed, and each program whose plain name starts a line that make runs for `target`. */
function hasPrograms(folder: Folder, rules: MakeRules, target: string): Promise<boolean> {
  const lines = [target, ...prerequisitesOf(rules, target)].flatMap((each) => rules.get(each)?.recipe ?? []);
  const programs = new Set([
    'make',
    ...lines.flatMap((line) => /^(?:\w+=\S* +)*(\w[\w.+-]*)(?: |$)/.exec(line)?.[1] ?? []),
  ]);
  return folder.succeeds([...programs].map((program) => `command -v ${program}`).join(' && '));
}
