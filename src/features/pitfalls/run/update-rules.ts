import { applyPatch, structuredPatch } from 'diff';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { textOf } from '../../../engine/project-files';
import type { SessionHost } from '../../../engine/session';
import { messageOf, UserError } from '../../../lib/user-error';
import type { Workspace } from '../../../platform/workspace/workspace';
import { projectFolder, readLedger } from '../client/ledger-reader';
import { importEntries, withPage } from '../model/filing';
import { type OpenLedger, type OutdatedRule, outdatedRules } from '../model/ledger';
import { readPage } from '../model/read-page';
import { guidanceLine, readRule, ruleFile, skillFile } from '../model/rule-files';
import type { Pitfall } from '../schema/pitfall';
import { changeLedger } from './ledger-journal';
import { GUIDANCE_FILE, guidanceOf } from './promotion';
import { rulePath } from './rules';

/**
 * Writes the new wording of edited pitfalls into their guidance, skills and checks. Only lines that Longhaul wrote are
 * replaced. Returns a warning for each rule that could not be updated.
 */
export async function updateRules(open: OpenLedger, home: Workspace): Promise<string[]> {
  const warnings: string[] = [];
  for (const rule of outdatedRules(open.ledger)) {
    const { pitfall, path } = rule;
    try {
      if (await updateRule(open, home, rule)) continue;
      warnings.push(
        `${path} has your own wording of ${pitfall.id}, so it was not changed. Agents get it until you edit it there.`,
      );
    } catch (error) {
      // The rule stays outdated, so it is tried again once its file is fixed.
      if (!(error instanceof UserError)) throw error;
      warnings.push(`${path} still has the old wording of ${pitfall.id}. ${error.message}`);
    }
  }
  return warnings;
}

/** Returns false if the owner has reworded the lines that would be replaced. */
async function updateRule(
  { record }: OpenLedger,
  home: Workspace,
  { pitfall, path, earlier }: OutdatedRule,
): Promise<boolean> {
  const isCheck = path === rulePath(pitfall.id);
  const text = isCheck || guidanceOf(pitfall).includes(path) ? await textOf(home, path) : '';
  const before = ruleText({ ...pitfall, ...earlier }, path, text);
  const after = ruleText(pitfall, path, text);
  const isDue = text !== '' && before !== after && !text.includes(after.trim());
  const updated = isDue ? patched(text, before, after) : text;
  if (isDue && updated !== false) {
    // Editing just that line preserves every other byte of the owner's AGENTS.md.
    await (GUIDANCE_FILE.test(path) ? home.edit(path, { old: before, new: after }) : home.write(path, updated));
  }
  const rule = isCheck ? readRule(path, updated || text) : undefined;
  record({ type: 'pitfall_promoted', id: pitfall.id, path, rule });
  return updated !== false;
}

/**
 * Like `updateRules`, for edits that the owner made in PITFALLS.md. Does not write that file, and imports only its
 * promoted entries, since the owner may be in the middle of typing another.
 */
export async function updateRulesFromPage(commonDir: string, home: Workspace, host: SessionHost): Promise<string[]> {
  const folder = projectFolder(commonDir);
  const entries = readPage(await textOf(home, AGENT_FOLDER.pitfalls)).filter(({ promoted }) => promoted.length > 0);
  if (outdatedRules(withPage(readLedger(folder).ledger, entries)).length === 0) return [];
  return changeLedger(folder, host, (open) => {
    importEntries(open, entries);
    return updateRules(open, home);
  });
}

/**
 * Updates the rules before a runner gives them to any agent. Errors are only reported: a mission can run without this.
 */
export async function updateRulesForMission(commonDir: string, home: Workspace, host: SessionHost): Promise<void> {
  const warnings = await updateRulesFromPage(commonDir, home, host).catch((error: unknown) =>
    // The runner itself reports a page or a journal that cannot be read.
    error instanceof UserError ? [] : [`Rules may lack your latest edits to pitfalls. ${messageOf(error)}`],
  );
  for (const warning of warnings) host.notice(warning);
}

/** Returns the text that promoting this pitfall would write to `path`. A check keeps its current pattern or command. */
function ruleText(pitfall: Pitfall, path: string, text: string): string {
  if (GUIDANCE_FILE.test(path)) return guidanceLine(pitfall);
  if (path !== rulePath(pitfall.id)) return skillFile(pitfall, path.split('/')[2] ?? '');
  const check = readRule(path, text);
  return check ? ruleFile(pitfall, check) : '';
}

/** Applies the diff from `before` to `after` to `text`. Returns false if `text` lacks a line that the diff changes. */
function patched(text: string, before: string, after: string): string | false {
  const ended = (each: string): string => `${each.trimEnd()}\n`;
  return applyPatch(ended(text), structuredPatch('', '', ended(before), ended(after), '', '', { context: 0 }));
}
