/** The `pyproject.toml` tables that list requirements, each with the keys under which it does. */
const LISTS: Record<string, RegExp | undefined> = {
  project: /^(dependencies|optional-dependencies\..+)$/,
  'project.optional-dependencies': /./,
  'dependency-groups': /./,
  'tool.uv': /^dev-dependencies$/,
};

const STRING = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;
const ARRAY = new RegExp(String.raw`^[ \t]*([\w."'-]+)[ \t]*=[ \t]*\[((?:${STRING}|#.*$|[^\]"'#])*)\]`, 'gm');
/** Comments and inline tables are matched too, so that the strings in them are passed over. */
const ITEM = new RegExp(String.raw`${STRING}|#.*|\{[^}]*\}`, 'g');

/** Returns the requirements that a `pyproject.toml` declares, including those of extras and dependency groups. */
export function requirementsOf(pyproject: string): string[] {
  return pyproject.split(/^[ \t]*(?=\[)/m).flatMap((table) => {
    const keys = LISTS[/^\[\s*([\w.-]+)\s*\]/.exec(table)?.[1] ?? ''];
    return [...table.matchAll(ARRAY)]
      .filter(([, key = '']) => keys instanceof RegExp && keys.test(key))
      .flatMap(([, , items = '']) => items.match(ITEM) ?? [])
      .filter((item) => /^["']/.test(item))
      .map((item) => item.slice(1, -1).replaceAll('\\"', '"'));
  });
}
