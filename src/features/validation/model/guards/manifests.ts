import { isRecord, jsonOf } from './expected-output';

/** The scripts of a package.json or the targets of a Makefile, each with its commands. */
export type Scripts = Map<string, string>;

export function scriptsOf(text: string): Scripts {
  const json = jsonOf(text);
  const scripts = isRecord(json) && isRecord(json.scripts) ? Object.entries(json.scripts) : [];
  return new Map(
    scripts.flatMap(([name, line]) =>
      typeof line === 'string' && !line.includes('no test specified') ? [[name, line]] : [],
    ),
  );
}

/** Prerequisites are given as calls of make, variables as targets that start with $, and the default target as ''. */
export function targetsOf(text: string): Scripts {
  const steps = new Map<string, string[]>();
  const add = (name: string, step: string[]): void =>
    void steps
      .set(name, steps.get(name) ?? [])
      .get(name)
      ?.push(...step);
  let open: string[] = [];
  for (const line of text
    .replaceAll('\\\n', ' ')
    .split('\n')
    .map((one) => one.slice(0, 2000))) {
    const [, variable, value = ''] = /^(?:export |override )?([\w.]+) *[:?+]*=(.*)/.exec(line) ?? [];
    const [, targets, needs = '', recipe] = /^([^\s:=#][^:=#]*)::?([^#;]*)(?:;(.*))?/.exec(line) ?? [];
    if (variable) add(`$${variable}`, [value.replace(/#.*/, '')]);
    else if (targets) {
      open = targets.trim().split(/\s+/).slice(0, 20);
      if (!steps.has('') && !targets.startsWith('.')) add('', [`make ${open[0]}`]);
      for (const name of open) add(name, [...(needs.match(/\S+/g) ?? []).map((need) => `make ${need}`), recipe ?? '']);
    } else if (/^\t(?!\s*@?(#|echo [^|&;>]*$))/.test(line))
      for (const name of open) add(name, [line.trim().replace(/^@/, '')]);
  }
  const ignoresErrors = steps.has('.IGNORE') ? '-' : '';
  return new Map(
    [...steps].map(([name, all]) => [name, ignoresErrors + all.filter((step) => step.trim()).join(' && ')]),
  );
}
