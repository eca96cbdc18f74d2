import { script } from './script';

/**
 * Preloaded into every Node process. In a test runner's process, it starts that runner again with other flags, waits
 * for it, and exits. The shim also runs it as a program, with the arguments of `node --test`.
 */
export const NODE = script`
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const RUNNERS = {
  jest: /\/(jest(-cli)?\/bin\/jest\.js|react-scripts\/scripts\/test\.js)$/,
  vitest: /\/vitest\/vitest\.mjs$/,
  mocha: /\/bin\/_?mocha(\.js)?$/,
  playwright: /\/(@playwright\/test|playwright)\/cli\.js$/,
};
const OTHER_TESTS = /\/node_modules\/(ava|tap|tape|uvu|jasmine|karma|qunit|@cucumber)\/|\.(test|spec)\.[cm]?[jt]s$/;
const RUNS_NO_TEST = /^(--(version|help|init|listTests|showConfig|clearCache|list|list-\w+|merge-reports)|-h|-V)$/;
const MAX_COMMAND_LINE = 30000;
const ALLOW_NONE = '--passWithNoTests=true';
const hook = (name) => path.join(__dirname, name);

/** Takes the hooks out of the environment, so that a test which starts a runner gets the plain one. */
function leave() {
  const { env } = process;
  const isOurs = (entry) => entry.includes(path.basename(__dirname));
  for (const name of ['PATH', 'PYTHONPATH'])
    env[name] = (env[name] ?? '').split(path.delimiter).filter((entry) => !isOurs(entry)).join(path.delimiter);
  env.NODE_OPTIONS = (env.NODE_OPTIONS ?? '').replace(/--require "[^"]*" ?/g, (flag) => (isOurs(flag) ? '' : flag));
  for (const name of ['PYTHONPATH', 'NODE_OPTIONS']) if (!env[name]) delete env[name];
  delete env.LONGHAUL_SHIM;
}

/** Drops the options that match. The word after one goes too, if it matches the pattern of its value. */
function without(args, option, value = /^(\d+|true|false)$/) {
  const isOption = (word) => option.test(word.split('=')[0]);
  return args.filter((word, at) => !isOption(word) && !(option.test(args[at - 1] ?? '') && value.test(word)));
}

function withFlags(args, ...flags) {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return [...args.slice(0, end), ...flags, ...args.slice(end)];
}

/** The test files that were asked for, or undefined if all must run. */
function wantedFiles() {
  return fs.existsSync(hook('files.json')) ? JSON.parse(fs.readFileSync(hook('files.json'), 'utf8')) : undefined;
}

/**
 * The files whose dependents must run, or undefined if all tests must. Besides the changed files, they are whatever a
 * build may have made of those, and the tests that start programs, since no import leads from either to the change.
 */
function changedFiles() {
  const changed = fs.existsSync(hook('changed')) ? fs.readFileSync(hook('changed'), 'utf8').split('\n') : [];
  const isOwn = (file) => path.resolve(file).startsWith(process.cwd() + path.sep) && !file.endsWith('.go');
  if (changed.length === 0 || !changed.every(isOwn)) return undefined;
  const listings = [
    ['ls-files', '-z', '--others', '--exclude=node_modules', '--', '*.js', '*.[cm]js', '*.ts'],
    ['grep', '-z', '-l', '-E', 'child_process|execa|worker_threads', '--', '*test*.*[jt]s', '*spec*.*[jt]s'],
  ].map((words) => spawnSync('git', words, { encoding: 'utf8' }));
  if (!listings.every(({ status }) => status === 0 || status === 1)) return undefined;
  const others = listings.flatMap(({ stdout }) => stdout.split('\0').filter(Boolean).map((file) => path.resolve(file)));
  const files = [...changed.filter((file) => fs.existsSync(file)), ...others];
  return files.length > 0 && files.join(' ').length < MAX_COMMAND_LINE ? files : undefined;
}

/** Returns the files that may be added to a command. One that has words of its own may select files already. */
function selection(run, args, findFiles) {
  const isPlain = (word, at) => /^-(?!-$|-testPath|-shard|.*(changed|related))/i.test(word) || (at === 0 && word === 'run');
  const files = args.every(isPlain) ? findFiles() : undefined;
  if (files) fs.writeFileSync(path.join(run, 'selected'), '');
  return files;
}

const asPattern = (file) => file.replace(/[^\w/]/g, '\\$&') + '$';

const ARGUMENTS = {
  jest(given, run, report) {
    const args = without(without(given, /^(--bail|-b|--watch|--watchAll|--watch-all|--json)$/), /^--outputFile$/, /./);
    const flags = ['--bail=0', '--watch=false', '--watchAll=false', '--json', '--outputFile=' + report];
    const [files, changed] = [selection(run, args, wantedFiles), selection(run, args, changedFiles)];
    if (!changed) return withFlags(args, ...flags, ...(files ? [ALLOW_NONE, ...files.map(asPattern)] : []));
    // Some of the tests cannot meet a threshold of coverage.
    const own = without(args, /^--(coverage|collectCoverage|passWithNoTests)$/);
    return [...own, ...flags, '--coverage=false', ALLOW_NONE, '--findRelatedTests', ...changed];
  },
  vitest(given, run, report) {
    const once = given.map((word, at) => (at === 0 && /^(watch|dev)$/.test(word) ? 'run' : word));
    const args = without(without(once, /^(--bail|--watch|-w|--run|--ui)$/), /^--outputFile(\.json)?$/, /./);
    const reporters = args.some((word) => word.startsWith('--reporter')) ? [] : ['--reporter=default'];
    const flags = ['--run', '--bail=0', ...reporters, '--reporter=json', '--outputFile.json=' + report];
    const own = without(args, /^--passWithNoTests$/);
    const [files, changed] = [selection(run, own, wantedFiles), selection(run, own, changedFiles)];
    if (!changed) return files ? withFlags(own, ...flags, ALLOW_NONE, ...files) : withFlags(args, ...flags);
    const rest = without(own, /^(run|--coverage(\..*)?)$/);
    return ['related', ...changed, ...rest, ...flags, '--coverage.enabled=false', ALLOW_NONE];
  },
  mocha(given, run, report, program) {
    process.env.LONGHAUL_REPORT = report;
    const args = without(given, /^(--bail|-b|--watch|-w)$/);
    const hasNegation = parseInt(require(path.join(program, '../../package.json')).version) >= 6;
    return withFlags(args, ...(hasNegation ? ['--no-bail', '--no-watch'] : []), '--require', hook('mocha.cjs'));
  },
  playwright(given, run, report) {
    process.env.PLAYWRIGHT_JSON_OUTPUT_FILE = process.env.PLAYWRIGHT_JSON_OUTPUT_NAME = report;
    const args = without(without(given, /^(-x|--max-failures|--ui)$/), /^--reporter$/, /./);
    return withFlags(args, '--max-failures=0', '--reporter=list,json');
  },
  node(given, run, report) {
    const args = without(without(given, /^--(watch|watch-preserve-output|test-bail)$/), /^--watch-path$/, /./);
    const all = [...args, ...(process.env.NODE_OPTIONS ?? '').split(' ')];
    const count = (option) => all.filter((word) => word.split('=')[0] === option).length;
    // Node pairs reporters with destinations by position, and needs a destination for each once there are two.
    const usual = parseInt(process.versions.node) >= 23 ? 'spec' : 'tap';
    const flags = [
      ...(count('--test-reporter') === 0 ? ['--test-reporter=' + usual] : []),
      ...(count('--test-reporter-destination') === 0 ? ['--test-reporter-destination=stdout'] : []),
      '--test-reporter=' + require('node:url').pathToFileURL(hook('node-reporter.mjs')),
      '--test-reporter-destination=' + report,
    ];
    const last = args.findLastIndex((word) => /^--test(-reporter(-destination)?)?(=|$)/.test(word));
    const end = last + (/^--test-[\w-]+$/.test(args[last]) ? 2 : 1);
    return [...args.slice(0, end), ...flags, ...selectedNodeFiles(run, args.slice(end))];
  },
};

/** Narrows the files that the command lists, or that Node would find by their names, to the wanted ones. */
function selectedNodeFiles(run, args) {
  const wanted = wantedFiles()?.filter((file) => file.startsWith(process.cwd() + path.sep));
  const first = args.findLastIndex((word) => word.startsWith('-')) + 1;
  const [flags, listed] = [args.slice(0, first), args.slice(first)];
  const isFile = (word) => fs.statSync(word, { throwIfNoEntry: false })?.isFile();
  const mayTakeValue = /^-[^=]*$/.test(flags.at(-1) ?? '');
  if (!wanted || mayTakeValue || !listed.every(isFile)) return args;
  const files = listed.length > 0
    ? listed.filter((word) => wanted.includes(path.resolve(word)))
    : wanted.filter((file) => /[._-]test\.[cm]?js$/.test(file) && isFile(file));
  if (files.length === 0) return args;
  fs.writeFileSync(path.join(run, 'selected'), '');
  return [...flags, ...files];
}

function takeOver(runner, before, args, program) {
  leave();
  const run = fs.mkdtempSync(hook('runs') + path.sep);
  fs.writeFileSync(path.join(run, 'start'), runner + '\n' + process.cwd());
  const words = [...before, ...ARGUMENTS[runner](args, run, path.join(run, 'report'), program)];
  const { status } = spawnSync(process.execPath, words, { stdio: 'inherit' });
  fs.writeFileSync(path.join(run, 'exit'), String(status ?? 128));
  process.exit(0);
}

/** Whether --test is among Node's own options, and not an argument of a script. */
function hasTestOption(args) {
  const takesValue = /^(-r|-C|--(require|import|loader|experimental-loader|conditions|env-file|watch-path|test-[\w-]+))$/;
  const before = args.slice(0, args.indexOf('--test'));
  return before.every((word, at) => word.startsWith('-') || takesValue.test(before[at - 1] ?? ''));
}

function main() {
  const [, entry = '', ...args] = process.argv;
  if (entry === __filename) {
    if (hasTestOption(args)) takeOver('node', [], args);
    process.exit(spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 128);
  }
  if (process.execArgv.includes('--test')) takeOver('node', [], [...process.execArgv, ...process.argv.slice(1)]);
  const file = [entry, entry + '.js'].find((each) => fs.existsSync(each));
  const program = file ? fs.realpathSync(file).replaceAll('\\', '/') : '';
  const runner = Object.keys(RUNNERS).find((name) => RUNNERS[name].test(program));
  if (!runner) return process.env.NODE_TEST_CONTEXT || OTHER_TESTS.test(program) ? leave() : undefined;
  const isOtherVerb = runner === 'playwright' ? args[0] !== 'test' : /^(init|list|bench)$/.test(args[0] ?? '');
  if (isOtherVerb || args.some((word) => RUNS_NO_TEST.test(word))) return leave();
  takeOver(runner, [...process.execArgv, entry], args, program);
}

if (process.env.BATS_TEST_FILENAME) leave();
if (require('node:worker_threads').isMainThread && !process.env.BATS_TEST_FILENAME) main();
`;

/** A reporter for node:test. Its built-in JUnit reporter does not say which file a test is in. */
export const NODE_REPORTER = script`
import { resolve } from 'node:path';

export default async function* report(events) {
  const line = (record) => JSON.stringify(record) + '\n';
  const titles = [];
  const files = [];
  const waiting = new Map();
  const withTests = new Set();
  for await (const { type, data } of events) {
    const isFile = data?.nesting === 0 && resolve(data.name ?? '') === data.file;
    const count = (change) => isFile || waiting.set(data.file, (waiting.get(data.file) ?? 0) + change);
    if (type === 'test:enqueue') count(1);
    if (type === 'test:start') {
      titles.splice(data.nesting, Infinity, data.name);
      files[data.nesting] = data.file;
    }
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    count(-1);
    const { error, type: kind } = data.details;
    if (kind === 'suite' && !data.skip && (!error || error.failureType === 'subtestsFailed')) continue;
    const isSkipped = (data.skip ?? data.todo ?? false) !== false;
    const outcome = isSkipped ? 'skipped' : type === 'test:pass' ? 'passed' : 'failed';
    const file = files[0] ?? data.file;
    yield line({ file, titles: isFile ? [] : [...titles.slice(0, data.nesting), data.name], outcome });
    if (isFile && error && withTests.has(file)) waiting.set(file, 1);
    withTests.add(file);
  }
  for (const [file, count] of waiting) if (count > 0) yield line({ gap: file + ' ended before all its tests had run.' });
  yield line({ end: true });
}
`;

/** Loaded by mocha's `--require`. It listens beside the project's reporter, which mocha's JSON reporter would replace. */
export const MOCHA = script`
const { appendFileSync, existsSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const report = process.env.LONGHAUL_REPORT;
delete process.env.LONGHAUL_REPORT;
const write = (record) => appendFileSync(report, JSON.stringify(record) + '\n');
const Mocha = Object.values(require.cache)
  .map(({ exports }) => exports)
  .find((each) => typeof each === 'function' && each.name === 'Mocha' && each.prototype.loadFiles);

/** Replaces a method for its first call only. Later calls come from tests that use mocha themselves. */
function once(name, replacement) {
  const original = Mocha.prototype[name];
  if (!original) return;
  Mocha.prototype[name] = function (...args) {
    Mocha.prototype[name] = original;
    return replacement(this, () => original.apply(this, args));
  };
}

/** Mocha gives up at the first file that fails to load. This loads the others too. */
async function loadEach(mocha, load) {
  const { files, suite } = mocha;
  for (const file of files) {
    const suites = suite.suites.length;
    mocha.files = [file];
    await load().catch((error) => {
      console.error(error);
      write({ file, titles: [], outcome: 'failed' });
      // A suite that throws stays open, and mocha puts the suites of later files inside it.
      if (suite.suites.length > suites) write({ gap: file + ' failed while it defined its tests.' });
    });
  }
  mocha.files = files;
}

/** Mocha has titlePath only from version 4. In a parallel run, only titlePath knows the suites. */
const titlesOf = (each) => (each && !each.root ? [...titlesOf(each.parent), each.title] : []);

/** Drops the other files' tests. Those files are loaded all the same, since they may set hooks or globals. */
function select({ suite }) {
  const listed = join(__dirname, 'files.json');
  if (!existsSync(listed) || suite.total() === 0) return;
  const wanted = JSON.parse(readFileSync(listed, 'utf8'));
  for (const key of ['suites', 'tests']) suite[key] = suite[key].filter(({ file }) => wanted.includes(file));
  writeFileSync(join(report, '../selected'), '');
}

function listen(mocha, run) {
  select(mocha);
  const runner = run();
  const seen = new Set();
  const brokenSuites = [];
  const record = (outcome) => (test) => {
    seen.add(test);
    write({ file: test.file ?? test.parent?.file, titles: test.titlePath?.() ?? titlesOf(test), outcome });
    if (test.type === 'hook' && test.parent?.eachTest) brokenSuites.push(test.parent);
  };
  const keepGoing = (suite) => {
    suite.bail(false);
    suite.suites.forEach(keepGoing);
  };
  keepGoing(mocha.suite);
  runner.on('pass', record('passed')).on('fail', record('failed')).on('pending', record('skipped'));
  return runner.once('end', () => {
    // Mocha says nothing of the tests that a failed hook kept from running.
    for (const suite of brokenSuites) suite.eachTest((test) => seen.has(test) || test.state || record('failed')(test));
    if (runner._abort) write({ gap: 'An uncaught error stopped mocha before all its tests had run.' });
    write({ end: true });
  });
}

if (report && Mocha) {
  once('loadFilesAsync', loadEach);
  once('run', listen);
}
`;
