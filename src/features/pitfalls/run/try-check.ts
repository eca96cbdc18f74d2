import { existsSync } from 'node:fs';
import { cp, mkdtemp, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { oneLine } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { openWorkspace } from '../../../platform/workspace/local-workspace';
import { initRepository, type Repository } from '../../../platform/workspace/repository';
import type { Workspace } from '../../../platform/workspace/workspace';
import { quoted, type TextChange } from '../../validation/model/leftovers/text-change';
import type { Check, Example } from '../schema/pitfall';
import { addedLines, changesUnder, matching } from './rules';

const COMMAND_SECONDS = 300;
const PROBE_MS = 1000;
/** Folders that commands need but git does not list. They are linked into the copy. */
const LINKED_FOLDERS = ['node_modules', '.venv', 'venv', 'vendor', '.agent'];

type Version = 'mistake' | 'fix';

/** What the check finds in each version of the example, or undefined where it passes. */
export type Findings = Partial<Record<Version, string>>;

export interface TryContext {
  repository: Repository;
  home: Workspace;
  /** API key values, which commands must not see. */
  secrets: string[];
}

/** Runs a check on both versions of an example. A good check fails on the mistake and passes on the fix. */
export async function tryOnExample(context: TryContext, check: Check, example: Example): Promise<Findings> {
  const found: Findings = {};
  for (const version of ['mistake', 'fix'] as const) {
    const changes = example.map((file): TextChange => ({ ...file, after: file[version] }));
    const covered = changesUnder(check, changes);
    if (check.kind === 'command') {
      found[version] = covered.length > 0 ? await failureOn(context, check.text, changes) : undefined;
    } else {
      const [line] = matching(check.text, covered.flatMap(addedLines)) ?? refuseSlow(check);
      found[version] = line && `${line.path}:${line.line} ${quoted(line.text)}`;
    }
  }
  return found;
}

/** Throws if the pattern is too slow on long runs of its own characters, which trigger catastrophic backtracking. */
export function refuseSlowPattern(check: Check): void {
  const runs = [...new Set([...`${check.text}a0 `, 'a '])].map((piece) => piece.repeat(100));
  const lead = /^\^?([\w ]*)/.exec(check.text)?.[1] ?? '';
  const lines = runs.flatMap((run) => [{ text: `${run}\0` }, { text: `${lead}${run}\0` }]);
  if (!matching(check.text, lines, PROBE_MS)) refuseSlow(check);
}

function refuseSlow({ text }: Check): never {
  throw new UserError(`The pattern /${text}/ can take too long to match. Avoid nested repetition, such as (a+)+.`);
}

/**
 * Runs the command in a copy of the work tree with `changes` applied. Returns how it failed, or undefined if it passed.
 */
async function failureOn(context: TryContext, command: string, changes: TextChange[]): Promise<string | undefined> {
  const { root } = context.repository;
  const folder = await mkdtemp(join(tmpdir(), 'longhaul-rule-'));
  try {
    const repository = await initRepository(folder);
    for (const path of await context.home.files()) {
      if (existsSync(join(root, path)))
        await cp(join(root, path), join(folder, path), { recursive: true, verbatimSymlinks: true });
    }
    const copy = openWorkspace(repository, {
      snapshotDir: join(repository.gitDir, 'snapshots'),
      secrets: context.secrets,
    });
    for (const { path, after } of changes) {
      if (after === undefined) await rm(join(folder, await copy.resolve(path)), { force: true });
      else await copy.writeBytes(path, Buffer.from(after));
    }
    for (const name of LINKED_FOLDERS.filter(
      (each) => existsSync(join(root, each)) && !existsSync(join(folder, each)),
    )) {
      await symlink(join(root, name), join(folder, name), 'junction');
    }
    const confine = 'name' in (await copy.sandbox()) ? { allow: [], forbid: [] } : undefined;
    const { exitCode, output } = await copy.run(
      { command, timeoutSeconds: COMMAND_SECONDS, confine },
      new AbortController().signal,
    );
    return exitCode === 0 ? undefined : `exit code ${exitCode}${output.trim() && `: ${oneLine(output.slice(-300))}`}`;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
