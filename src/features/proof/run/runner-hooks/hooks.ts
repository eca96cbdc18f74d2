/*
 * Hooks reach a test runner wherever a command starts it: behind npm, make, uv or a script. They travel in PATH,
 * NODE_OPTIONS and PYTHONPATH, and live in the checkout's scratch folder, so the project does not change.
 *
 * A hook turns fail-fast and watch modes off, and takes all hooks out of the environment that the tests see. It leaves
 * a folder in runs/ with the files `start` (the runner and its working folder), `report`, `exit` (the runner's exit
 * code) and, if it ran only the wanted tests, `selected`. Then it exits with zero, even if tests failed, so that
 * `&&`, `set -e`, make and `pnpm -r` go on to their next runner.
 */
import { randomUUID } from 'node:crypto';
import { shellQuoted } from '../../../../lib/text';
import type { Checkout } from '../../../../platform/workspace/checkout/checkout';
import { splitChain } from '../../model/reports/chains';
import { withFilterInPipes } from '../../model/reports/pipes';
import type { RunnerRecord } from '../../model/reports/report';
import { GO, GO_AFFECTED, GO_PRINT, GO_REST } from './go';
import { MOCHA, NODE, NODE_REPORTER } from './node';
import { PYTEST, REPORT, SITE } from './python';
import { CARGO, ENTER, SHIM } from './shell';

const MAKE_FOLDERS = 'mkdir -p "$hooks/bin" "$hooks/runs" "$hooks/chains" "$hooks/python"';

const FILES = {
  shim: SHIM,
  'cargo.sh': CARGO,
  'go.sh': GO,
  'go-affected.awk': GO_AFFECTED,
  'go-print.awk': GO_PRINT,
  'go-rest.awk': GO_REST,
  'node.cjs': NODE,
  'node-reporter.mjs': NODE_REPORTER,
  'mocha.cjs': MOCHA,
  'python/sitecustomize.py': SITE,
  'python/longhaul_report.py': REPORT,
  'python/longhaul_pytest.py': PYTEST,
};

/** What the hooks saw during one run of a command. */
export interface Observed {
  runners: RunnerRecord[];
  /** The parts of `a && b` that failed, though no hooked runner did. */
  failedParts: { command: string; exitCode: number }[];
  /** The parts that are linters or type checkers, and failed. They are not among `failedParts`. */
  failedChecks: { command: string; exitCode: number; output: string }[];
  /** The scripts that failed and were not split: those with `&&`, and npm's `pretest` and `posttest`. */
  failedChains: string[];
  usedMaven: boolean;
  /** When the command started, by the clock of the checkout's files. */
  startedAt: number;
}

/**
 * Writes the hooks for one run, and returns the command line that uses them. `files` and `affectedBy` limit the tests as
 * in `TestCommand`, and `chains` are the scripts whose parts must run one by one.
 */
export async function installHooks(
  checkout: Checkout,
  {
    command,
    files,
    affectedBy,
    chains,
  }: { command: string; files?: string[]; affectedBy?: string[]; chains: string[] },
): Promise<{ command: string; observe(): Promise<Observed> }> {
  const name = `hooks-${randomUUID()}`;
  const folder = `${checkout.scratch}/${name}`;
  const split = (text: string, mayStandAlone = false): string =>
    splitChain(text, `${folder}/failed-parts`, mayStandAlone) ?? text;
  const texts: Record<string, string> = { ...FILES };
  const absolute = (paths: string[]): string[] => paths.map((path) => `${checkout.root}/${path}`);
  if (files) Object.assign(texts, { 'files.json': JSON.stringify(absolute(files)), packages: files.join('\n') });
  if (affectedBy) texts.changed = absolute(affectedBy).join('\n');
  for (const [index, chain] of chains.entries()) {
    texts[`chains/${index}.whole`] = chain;
    texts[`chains/${index}.split`] = split(chain, true);
  }
  const writes = Object.entries(texts).map(
    ([path, text]) => `printf %s ${shellQuoted(text)} > "$hooks/${path}" || exit`,
  );
  const setup = [`hooks=${shellQuoted(folder)}`, MAKE_FOLDERS, ...writes, ENTER].join('\n');
  const path = await checkout.writeScratch(`${name}.sh`, setup);
  const hooked = `. ${shellQuoted(path)}; ${withFilterInPipes(split(command), 'longhaul_relay')}`;
  return { command: hooked, observe: () => observe(checkout, folder) };
}

async function observe(checkout: Checkout, folder: string): Promise<Observed> {
  const globs = ['runs/*/*', 'chains/*.failed', '{started,maven,failed-parts}', 'failed-parts.check.*'];
  const files = (await Promise.all(globs.map((glob) => checkout.readFiles(`${folder}/${glob}`)))).flat();
  const byPath = new Map(files.map((file) => [file.path, file]));
  const starts = files.filter(({ path }) => path.endsWith('/start')).sort((a, b) => a.modifiedAt - b.modifiedAt);
  const parts = byPath.get(`${folder}/failed-parts`)?.text ?? '';
  return {
    runners: starts.map(({ path, text }) => {
      const beside = (name: string): string | undefined => byPath.get(path.replace(/start$/, name))?.text;
      const [runner = '', cwd = ''] = text.split('\n');
      const exit = beside('exit');
      const isSelected = beside('selected') !== undefined;
      return { runner, cwd, report: beside('report') ?? '', exitCode: exit ? Number(exit) : undefined, isSelected };
    }),
    failedParts: [...parts.matchAll(/^(\d+) (.*)/gm)].map(([, code, command = '']) => ({
      command,
      exitCode: Number(code),
    })),
    failedChecks: files
      .filter(({ path }) => path.startsWith(`${folder}/failed-parts.check.`))
      .map(({ text }) => {
        const [command = '', ...lines] = text.trimEnd().split('\n');
        return { command, exitCode: Number(lines.pop()) || 1, output: lines.join('\n') };
      }),
    failedChains: files.filter(({ path }) => path.endsWith('.failed')).map(({ text }) => text),
    usedMaven: byPath.has(`${folder}/maven`),
    startedAt: byPath.get(`${folder}/started`)?.modifiedAt ?? Infinity,
  };
}
