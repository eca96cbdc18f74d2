import type { Commands, Folder } from './folder';

export async function detectMake(folder: Folder): Promise<Commands> {
  const file = ['GNUmakefile', 'makefile', 'Makefile'].find((name) => folder.has(name));
  const targets = targetsOf(file ? await folder.text(file) : '');
  const make = (...names: string[]): string | undefined => {
    const target = names.find((name) => targets.includes(name));
    return target && `make ${target}`;
  };
  return {
    // By custom `make install` puts the program on the machine, rather than fetching what it needs.
    install: make('deps', 'install-deps'),
    test: make('test', 'tests', 'check'),
    lint: make('lint'),
    typecheck: make('typecheck', 'type-check'),
    build: make('build', 'all'),
  };
}

/** Neither a variable, nor a name that only `.PHONY` lists, nor a line in a `define` block is a target. */
function targetsOf(makefile: string): string[] {
  const rules = makefile.replace(/\\\n/g, ' ').replace(/^define\b.*?^endef\b/gms, '');
  return [...rules.matchAll(/^([\w./-][\w./ -]*)::?(?![:=])(?![^\n;#]*=)/gm)].flatMap(([, names = '']) =>
    names.split(' '),
  );
}
