import type { Commands, Folder } from './folder';

export async function detectMake(folder: Folder): Promise<Commands> {
  const file = ['GNUmakefile', 'makefile', 'Makefile'].find((name) => folder.has(name));
  const targets = targetsOf(file ? await folder.text(file) : '');
  const make = (...names: string[]): string | undefined => {
    const target = names.find((name) => targets.includes(name));
    return target && `make ${target}`;
  };
  return {
    // `make install` is not used: by convention it installs the program itself, not its dependencies.
    install: make('deps', 'install-deps'),
    test: make('test', 'tests', 'check'),
    lint: make('lint'),
    typecheck: make('typecheck', 'type-check'),
    build: make('build', 'all'),
  };
}

/** Lists a Makefile's targets, skipping variables, names that only `.PHONY` lists, and lines in `define` blocks. */
function targetsOf(makefile: string): string[] {
  const rules = makefile.replace(/\\\n/g, ' ').replace(/^define\b.*?^endef\b/gms, '');
  return [...rules.matchAll(/^([\w./-][\w./ -]*)::?(?![:=])(?![^\n;#]*=)/gm)].flatMap(([, names = '']) =>
    names.split(' '),
  );
}
