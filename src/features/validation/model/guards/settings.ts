import { closes, opens } from './brackets';
import { nameOf } from './paths';
import { everyStatement, keyOf, statementsOf } from './statements';
import { type Token, tokensOf } from './tokens';

/** One value of a runner's setting. A list is one setting for each item. */
export interface Setting {
  key: string;
  value: string;
  /** `selects` names what runs, so that losing one matters; `drops` is the opposite; any change to `steers` matters. */
  effect: 'selects' | 'drops' | 'steers';
}

const EFFECTS: [RegExp, Setting['effect']][] = [
  [
    /^(testMatch|testRegex|roots|projects|include|includes|spec|spec_files|specPattern|files|extension|testDir|testpaths|python_(files|classes|functions)|(default-)?members|module|groups|include(Tags|TestsMatching))$/,
    'selects',
  ],
  [
    /^(\w+IgnorePatterns|exclude|excludes|ignore|testIgnore|norecursedirs|collect_ignore(_glob)?|excludedGroups|exclude(Tags|TestsMatching))$/,
    'drops',
  ],
  [
    /^(testNamePattern|f?grep|grepInvert|invert|match|passWithNoTests|pass-?[oO]n-?[fF]ailing-?[tT]est-?[sS]uite|dry-?[rR]un|dangerouslyIgnoreUnhandledErrors|testFailureExitCode|testResultsProcessor|testRunner|runner|filter|shard|onlyChanged|update|updateSnapshots?|ignoreSnapshots|default-filter)$/,
    'drops',
  ],
  [
    /^(skip|skipTests|skipITs|skipExec|maven\.test\.(skip|failure\.ignore)|testFailureIgnore|ignoreFailures|onlyIf|ignore_(errors|outcome)|script-shell|node-options|ignore-scripts|if-present)$/,
    'drops',
  ],
  [/^(rootDir|root|dir|testSourceDirectory|commands|branches|functions|lines|statements|fail_under)$/, 'steers'],
];
const DROPPING_FLAG =
  /(?<!\S)(-[km] ?|(--(ignore(-glob)?|deselect|lf|last-failed|co|collect-only|setup-(only|plan)|snapshot-update|sw)|-D(skip\w+|test|maven\.test[\w.]+))(?![\w-])[ =]?)("[^"]{0,200}"|'[^']{0,200}'|[^\s-]\S*)?/g;

/** The settings in a file that decide which tests run and whether their failures count. */
export function settingsOf(path: string, text: string): Setting[] {
  const name = nameOf(path);
  if (name === 'package.json') return scriptSettings(text, /^(jest|mocha|ava|c8|nyc|vitest)$/);
  if (/^vite\.config\./.test(name)) return scriptSettings(text, /^test$/);
  if (/^\.mocharc\.ya?ml$/.test(name)) return sectionSettings(text, /^$/);
  if (
    /^((jest|vitest|ava|playwright|cypress)\.(\w+\.)?(config|workspace)\.\w+|\.mocharc(\.\w+)?|jasmine\.json)$/.test(
      name,
    )
  )
    return scriptSettings(text);
  if (/^(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini)$/.test(name))
    return sectionSettings(text, /pytest|^testenv$/);
  if (name === 'Cargo.toml') return cargoSettings(text);
  if (name === '.npmrc') return sectionSettings(text, /^$/);
  if (/(^|\/)(\.cargo\/config(\.toml)?|nextest\.toml)$/.test(path)) return sectionSettings(text, /^(target|profile)/);
  if (name === 'maven.config') return flagsIn('options', text);
  if (name === 'pom.xml') return mavenSettings(text);
  if (/^build\.gradle(\.kts)?$/.test(name)) return gradleSettings(text);
  return name === 'conftest.py' ? hooksOf(text) : [];
}

function settings(key: string, values: string[]): Setting[] {
  const effect = EFFECTS.find(([keys]) => keys.test(key))?.[1];
  return effect
    ? values.filter((value) => !/^(false|null|undefined|)$/i.test(value)).map((value) => ({ key, value, effect }))
    : [];
}

const drops = (key: string, value: string): Setting => ({ key, value, effect: 'drops' });
const textOf = (token: Token): string => token.text.replace(/^"|"$/g, '');
const flagsIn = (key: string, text: string): Setting[] =>
  [...text.matchAll(DROPPING_FLAG)].map(([flag]) => drops(key, flag.replace(/['"]/g, '').replace('=', ' ').trim()));

/** JSON, or an object in JavaScript. With `section`, only what is under such a key. */
function scriptSettings(text: string, section?: RegExp): Setting[] {
  const tokens = tokensOf(text, 'js').filter((token) => token.kind !== 'comment');
  const above: string[] = [];
  let key = '';
  return tokens.flatMap((token, at) => {
    if (tokens[at + 1]?.text === ':') key = textOf(token);
    else if (opens(token)) above.push(key);
    else if (closes(token)) key = above.pop() ?? '';
    else if (token.kind === 'string' || token.kind === 'number' || token.text === 'true') {
      const outer = above.slice(0, 12);
      if (section && !outer.some((name) => section.test(name))) return [];
      const isElsewhere = outer.some((name) =>
        /^(coverage|c8|nyc|deps|optimizeDeps|typecheck|reporters?|transform|globals|use|webServer|env|dependencies|devDependencies|scripts)$/.test(
          name,
        ),
      );
      if (
        (isElsewhere && !/^(branches|functions|lines|statements)$/.test(key)) ||
        /^(transform|coveragePath|watchPath)Ignore/.test(key)
      )
        return [];
      return settings(key, [textOf(token)]);
    }
    return [];
  });
}

/** The `key = value` entries of INI, TOML or flat YAML, with the lines that continue them. */
function entriesOf(text: string): { section: string; key: string; value: string }[] {
  const entries: { section: string; key: string; value: string }[] = [];
  let section = '';
  for (const line of text.split('\n').map((one) => one.slice(0, 2000).replace(/(^|\s)[#;].*/, ''))) {
    const heading = /^\[+([^\]]+)\]+\s*$/.exec(line)?.[1];
    const [, key, value = ''] = /^([\w.-]+) *[=:](.*)/.exec(line) ?? [];
    const last = entries.at(-1);
    if (heading) entries.push({ section: (section = heading), key: '', value: '' });
    else if (key) entries.push({ section, key, value });
    else if (last) last.value += ` ${line.replace(/^\s*- /, '')}`;
  }
  return entries;
}

const itemsOf = (value: string): string[] => value.match(/[^\s,"'[\]]+/g) ?? [];

function sectionSettings(text: string, sections: RegExp): Setting[] {
  return entriesOf(text).flatMap(({ section, key, value }) => {
    if (!sections.test(section)) return [];
    if (key === 'addopts' || key === 'commands') {
      const options = itemsOf(value)
        .join(' ')
        .replace(/python\S* -m /g, '');
      const files = itemsOf(options.replace(DROPPING_FLAG, '')).filter(
        (item) => /^[^-].*(\.py$|::)/.test(item) && /test/.test(item),
      );
      return [...flagsIn(key, options), ...files.map((file) => drops(key, file))];
    }
    return settings(key, itemsOf(value));
  });
}

function cargoSettings(text: string): Setting[] {
  return entriesOf(text).flatMap(({ section, key, value }) => {
    if (
      /^(autotests|test|doctest|harness)$/.test(key) &&
      value.trim() === 'false' &&
      /^(package|lib|test)$/.test(section)
    )
      return drops(key, 'false');
    if (section === 'test' && key === 'required-features') return drops(key, itemsOf(value).join(' '));
    return section === 'workspace' && /members$/.test(key) ? settings(key, itemsOf(value)) : [];
  });
}

function mavenSettings(text: string): Setting[] {
  const above: string[] = [];
  let plugin = '';
  return text
    .split('<!--')
    .map((part, at) => (at === 0 ? part : part.slice(part.indexOf('-->') + 3)))
    .join('')
    .split('<')
    .flatMap((part) => {
      const [, slash, tag = '', rest = ''] = /^(\/?)([\w.-]{1,99})(?: [^>]{0,999})?(?<!\/)>([^]*)/.exec(part) ?? [];
      if (!tag) return [];
      if (slash) {
        if (above.pop() === 'plugin') plugin = '';
        return [];
      }
      const [parent, value] = [above.at(-1), rest.trim()];
      above.push(tag);
      if (tag === 'artifactId' && parent === 'plugin') plugin = value;
      const isRunner = /surefire|failsafe/.test(plugin);
      if (tag === 'test' && isRunner && value) return drops(tag, value);
      return isRunner || /^(skipTests|skipITs|maven\.test\..*|testFailureIgnore|testSourceDirectory|module)$/.test(tag)
        ? settings(tag, [value])
        : [];
    });
}

function gradleSettings(text: string): Setting[] {
  let [depth, testDepth] = [0, Infinity];
  return text.split('\n').flatMap((written) => {
    const line = written.slice(0, 2000).replace(/\/\/.*/, '');
    const isAboutTests = /\b[tT]est\b/.test(line) && !/Implementation|group:|:\w/.test(line);
    if (isAboutTests && line.includes('{')) testDepth = Math.min(testDepth, depth);
    const isInside = isAboutTests || depth > testDepth;
    depth += line.split('{').length - line.split('}').length;
    if (depth <= testDepth) testDepth = Infinity;
    const [, key, value = ''] =
      /\b((?:in|ex)clude(?:Tags|TestsMatching)?|ignoreFailures|onlyIf|(?:isE|e)nabled)\b(.*)/.exec(line) ?? [];
    if (!isInside || !key) return [];
    if (key.endsWith('nabled')) return value.includes('false') ? drops(key, 'false') : [];
    return settings(key, value.match(/[^\s,"'(){}=]+/g) ?? []);
  });
}

/** The statements of pytest's hooks that touch the list of tests or their results. */
function hooksOf(text: string): Setting[] {
  return everyStatement(statementsOf(text, 'python')).flatMap(({ code, tokens, blocks }) => {
    const list = /^collect_ignore(_glob)?/.exec(code)?.[0];
    if (list) return settings(list, tokens.filter((token) => token.kind === 'string').map(textOf));
    const name = /\bdef (\w+)/.exec(code)?.[1];
    if (!name || !(name.startsWith('pytest_') || code.includes('autouse=True'))) return [];
    const harms = /^pytest_(ignore_collect|pyfunc_call|runtest_protocol|runtestloop|cmdline_main)$/.test(name)
      ? /^return (?!None|False)/
      : /skip|xfail|^(del )?items(\[.*\]=|\.(remove|pop|clear))|^del items|\.(outcome|exitstatus|testsfailed|obj|runtest)=(?!=)|force_result/;
    const found = blocks.flatMap((block) => everyStatement(block.body)).filter((one) => harms.test(one.code));
    return found.map((one) => drops(name, keyOf(one.tokens).replaceAll('\t', ' ')));
  });
}
