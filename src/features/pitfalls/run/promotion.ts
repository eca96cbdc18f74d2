import { cp, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { sourceFile, textOf } from '../../../engine/project-files';
import { didYouMean } from '../../../lib/suggestion';
import { UserError } from '../../../lib/user-error';
import type { Repository } from '../../../platform/workspace/repository';
import type { Workspace } from '../../../platform/workspace/workspace';
import { projectFolder } from '../client/ledger-reader';
import { type OpenLedger, promotedPitfalls } from '../model/ledger';
import { guidanceLine, readRule, ruleFile, skillFile } from '../model/rule-files';
import { type Check, type Example, type Pitfall, titleOf } from '../schema/pitfall';
import { readExample } from './ledger-journal';
import { readRules, rulePath, skillPath } from './rules';

export type Promotion = { as: 'guidance' } | { as: 'skill'; name?: string } | { as: 'check'; check: Check };

export const GUIDANCE_FILE = /^(AGENTS|CLAUDE)\.md$/i;
const SKILL_NAME = /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/;

/** Writes the rule's file, records the promotion, and returns the file's path. */
export async function promote(
  { record }: OpenLedger,
  home: Workspace,
  pitfall: Pitfall,
  how: Promotion,
): Promise<string> {
  const { id } = pitfall;
  if (how.as === 'guidance') {
    const path = await addToGuide(home, pitfall);
    record({ type: 'pitfall_promoted', id, path });
    return path;
  }
  const name = how.as === 'skill' ? skillName(pitfall, how.name) : id;
  const [path, text] =
    how.as === 'skill' ? [skillPath(name), skillFile(pitfall, name)] : [rulePath(name), ruleFile(pitfall, how.check)];
  if (await sourceFile(home, path)) {
    const remedy = how.as === 'skill' ? 'Choose another --name.' : `Remove it first: longhaul remove-rule ${id}`;
    if ((await textOf(home, path)) !== text) throw new UserError(`${path} exists already. ${remedy}`);
  } else await home.writeBytes(path, Buffer.from(text));
  record({ type: 'pitfall_promoted', id, path, rule: how.as === 'check' ? readRule(path, text) : undefined });
  return path;
}

/** Returns the example that came with the proposed check, or else the first one stored. */
export function exampleOf({ commonDir }: Repository, { check, sightings }: Pitfall): Example | undefined {
  const stored = [...(check ? [check.from] : []), ...sightings].map((each) =>
    readExample(projectFolder(commonDir), each),
  );
  return stored.find(Boolean);
}

function skillName(pitfall: Pitfall, given: string | undefined): string {
  const words =
    titleOf(pitfall)
      .toLowerCase()
      .match(/[a-z0-9]{1,12}/g) ?? [];
  const name = given ?? [pitfall.id.toLowerCase(), ...words.slice(0, 4)].join('-');
  if (SKILL_NAME.test(name)) return name;
  throw new UserError(
    `"${name}" is not a valid skill name. Use up to 64 lowercase letters, digits and single hyphens.`,
  );
}

/**
 * Appends the guidance line to AGENTS.md. If the project has only a CLAUDE.md, appends to that, since agents would be
 * given a new AGENTS.md instead of it.
 */
async function addToGuide(home: Workspace, pitfall: Pitfall): Promise<string> {
  const guides = (await home.entries('')).filter((name) => GUIDANCE_FILE.test(name));
  const path = guides.find((name) => /^A/i.test(name)) ?? guides[0] ?? 'AGENTS.md';
  const text = (await textOf(home, path)).trimEnd();
  const line = guidanceLine(pitfall);
  if (guidanceIn(text, pitfall.id)) return path;
  if (text === '') {
    await home.write(path, `${line}\n`);
    return path;
  }
  // `edit` preserves all other bytes but needs unique text to replace, so extend the last line upwards until it is.
  let from = text.lastIndexOf('\n') + 1;
  while (text.indexOf(text.slice(from)) < from) from = from > 1 ? text.lastIndexOf('\n', from - 2) + 1 : 0;
  const old = text.slice(from);
  await home.edit(path, { old, new: `${old}\n${/(^|\n)- .*$/.test(old) ? '' : '\n'}${line}` });
  return path;
}

function guidanceIn(guide: string, id: string): string | undefined {
  return guide.split('\n').find((line) => line.startsWith('- ') && line.trimEnd().endsWith(`(${id})`));
}

/** Returns the pitfall's guidance and skill files. PITFALLS.md can list any path as promoted, so others are ignored. */
export function guidanceOf({ promoted }: Pitfall): string[] {
  return promoted.filter((path) => GUIDANCE_FILE.test(path) || path === skillPath(path.split('/')[2] ?? ''));
}

/**
 * Removes the rule with this name, or every rule promoted from the pitfall with this id. Copies each file to the folder
 * `kept` first, and returns the paths.
 */
export async function removeRule(
  { ledger, record }: OpenLedger,
  { repository, home, kept }: { repository: Repository; home: Workspace; kept: string },
  name: string,
): Promise<string[]> {
  const id = name.toUpperCase();
  const pitfall = ledger.pitfalls.get(id) ?? promotedPitfalls(ledger).find((each) => each.id === id);
  const path = rulePath(pitfall?.id ?? name);
  const isRule = !/[\\/]/.test(name) && (pitfall?.promoted.includes(path) || (await sourceFile(home, path)));
  const paths = [...(isRule ? [path] : []), ...(pitfall ? guidanceOf(pitfall) : [])];
  if (paths.length === 0) {
    const names = (await readRules(home)).rules.map((rule) => rule.name);
    throw new UserError(`There is no rule "${name}".${didYouMean(name, names)} "longhaul harness" lists them.`);
  }
  for (const each of paths) {
    const file = join(repository.root, each);
    const exists = (await sourceFile(home, each)) !== undefined;
    if (exists) await cp(file, join(kept, each), { dereference: true });
    if (GUIDANCE_FILE.test(each)) await removeFromGuide(home, each, pitfall?.id ?? name);
    else if (exists) {
      await rm(file);
      if (each !== path) await rmdir(dirname(file)).catch(() => undefined);
    }
    record({ type: 'rule_removed', id: pitfall?.id, path: each });
  }
  return paths;
}

async function removeFromGuide(home: Workspace, path: string, id: string): Promise<void> {
  const text = await textOf(home, path);
  const line = guidanceIn(text, id);
  if (!line) return;
  const old = [`\n\n${line}`, `\n${line}`, `${line}\n`].find(
    (each, index) => text.includes(each) && (index > 0 || !text.includes(`${line}\n-`)),
  );
  await home.edit(path, { old: old ?? line, new: '' });
}
