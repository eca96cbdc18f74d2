import { MAKEFILES, makeRules, prerequisitesOf } from '../../../lib/makefile';
import type { Commands, Folder } from './folder';

/** Finds the Make targets. One that also runs the tests, as `all` often does, gives way to a command in `others`. */
export async function detectMake(folder: Folder, others: Commands): Promise<Commands> {
  const file = MAKEFILES.find((name) => folder.has(name));
  const rules = makeRules(file ? await folder.text(file) : '');
  const existing = (...names: string[]): string[] => names.filter((name) => rules.has(name));
  const make = (target: string | undefined): string | undefined => target && `make ${target}`;
  const [test] = existing('test', 'tests', 'check');
  const withoutTests = (kind: keyof Commands, ...names: string[]): string | undefined => {
    const targets = existing(...names);
    const apart = targets.find((target) => !test || !prerequisitesOf(rules, target).includes(test));
    return make(apart ?? (others[kind] ? undefined : targets[0]));
  };
  return {
    // `make install` is not used: by convention it installs the program itself, not its dependencies.
    install: make(existing('deps', 'install-deps')[0]),
    test: make(test),
    lint: withoutTests('lint', 'lint'),
    typecheck: withoutTests('typecheck', 'typecheck', 'type-check'),
    build: withoutTests('build', 'build', 'all'),
  };
}
