export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

export type MakeRules = Map<string, { prerequisites: string[]; recipe: string[] }>;

const RULE = /^([\w./-][\w./ -]*)::?(?![:=])(?![^\n;#]*=)([^\n;#]*)(?:;(.*)|.*)((?:\n(?:\t.*|#.*|))*)$/gm;

/** Reads a Makefile's rules by target. Variables are not expanded, and lines in `define` blocks are skipped. */
export function makeRules(makefile: string): MakeRules {
  const text = makefile
    .replaceAll('\r\n', '\n')
    .replace(/\\\n/g, ' ')
    .replace(/^define\b.*?^endef\b/gms, '');
  const rules: MakeRules = new Map();
  for (const [, targets = '', needs = '', inline = '', below = ''] of text.matchAll(RULE)) {
    const lines = [inline, ...below.split('\n')].map((line) => line.trim().replace(/^[@+]+/, ''));
    for (const target of targets.match(/\S+/g) ?? []) {
      const { prerequisites = [], recipe = [] } = rules.get(target) ?? {};
      rules.set(target, {
        prerequisites: [...prerequisites, ...(needs.match(/[^\s|]+/g) ?? [])],
        recipe: [...recipe, ...lines.filter((line) => line && !line.startsWith('#'))],
      });
    }
  }
  return rules;
}

/** Returns everything that make brings up to date before it runs the recipe of `target`. */
export function prerequisitesOf(rules: MakeRules, target: string): string[] {
  const found = new Set(rules.get(target)?.prerequisites);
  for (const each of found) for (const next of rules.get(each)?.prerequisites ?? []) found.add(next);
  return [...found];
}
