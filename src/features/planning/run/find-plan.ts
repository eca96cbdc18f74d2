import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { textField } from '../../../lib/data';
import { MAX_FILE_BYTES } from '../../../lib/decode-text';
import { readJson } from '../../../lib/json';
import { readSource } from '../../../lib/source-file';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import type { Format } from '../model/imported/parts';
import type { PlanSource } from '../model/imported/read';
import { namedFile, nameOf } from './plan-input';

const MAX_PAGES = 100;
const MAX_DEPTH = 4;
const PAGE = /\.(md|markdown|txt|json|ya?ml|graphql|proto|sql)$/i;
const PRD = /(^|[^a-z])prd([^a-z].*)?\.(md|markdown|txt)$/i;
/** The files that spec-kit, Kiro and OpenSpec keep in a plan's folder. Naming one of them names the whole plan. */
const PART = /^(spec|requirements|bugfix|proposal|tasks|plan|design|research|data-model|quickstart)\.md$/i;
/** The folders in which the tools keep their plans, and the usual homes of a PRD. */
const HOMES = /^(specs|\.specify|\.kiro|openspec|changes|\.taskmaster|scripts|\.?ralph|tasks|docs)$/;

export interface FoundPlan {
  source: PlanSource;
  folder: string;
  /** The files that the agents may read, relative to `folder`. */
  pages: string[];
}

/** Finds the one plan that `path` is, is a part of, or holds. Throws a UserError if there is none, or several. */
export function findPlan(path: string): FoundPlan {
  if (!existsSync(path)) throw new UserError(`${nameOf(path)} does not exist.`);
  const place = statSync(path).isDirectory() ? onlyPlanIn(path) : (folderAround(path) ?? path);
  return statSync(place).isDirectory() ? folderPlan(place) : filePlan(place);
}

function onlyPlanIn(folder: string): string {
  const found = plansIn(folder, 0);
  // A tool's plan is usually made from a PRD, which stays beside it.
  const made = found.filter((path) => !PRD.test(basename(path)));
  const [only, ...others] = made.length > 0 ? made : found;
  if (only && others.length === 0) return only;
  if (only)
    throw new UserError(
      `${nameOf(folder)} holds several plans. Name one:\n${someOf([only, ...others].map(nameOf), 20, '\n')}`,
    );
  throw new UserError(
    `${nameOf(folder)} holds no plan. Name a folder of spec-kit, Kiro, OpenSpec or Task Master, Ralph's prd.json, or a PRD.`,
  );
}

function plansIn(folder: string, depth: number): string[] {
  if (isPlanFolder(folder)) return [folder];
  const isList = /^(specs|changes)$/.test(basename(folder));
  return entriesIn(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isFile()) return /^(prd|tasks)\.json$/i.test(entry.name) || PRD.test(entry.name) ? path : [];
    // OpenSpec's own specs/ describe what is built already.
    const isBuilt = entry.name === 'archive' || (entry.name === 'specs' && basename(folder) === 'openspec');
    return entry.isDirectory() && depth < MAX_DEPTH && !isBuilt && (isList || HOMES.test(entry.name))
      ? plansIn(path, depth + 1)
      : [];
  });
}

function isPlanFolder(folder: string): boolean {
  const names = entriesIn(folder).map(({ name }) => name.toLowerCase());
  if (names.includes('.git')) return false;
  const isChange = basename(dirname(folder)) === 'changes' && names.includes('specs');
  return isChange || names.some((name) => /^(spec|requirements|bugfix|proposal|tasks)\.md$/.test(name));
}

/** Returns the folder of the plan that a file is part of. OpenSpec's requirements lie below the change's `specs/`. */
function folderAround(file: string): string | undefined {
  if (!PART.test(basename(file))) return undefined;
  const change = /^(.*[\\/]changes[\\/].+?)[\\/]specs[\\/]/.exec(file)?.[1];
  const folder = change ?? dirname(file);
  return isPlanFolder(folder) ? folder : undefined;
}

function folderPlan(folder: string): FoundPlan {
  const pages = pagesIn(folder, 0).map((path) => relative(folder, path).replaceAll('\\', '/'));
  const named = (pattern: RegExp, role: PlanSource['files'][number]['role']): PlanSource['files'] =>
    pages.filter((page) => pattern.test(page)).map((page) => ({ ...namedFile(join(folder, page)), role }));
  const files = [
    ...named(/^proposal\.md$/i, 'background'),
    ...named(/^((spec|requirements|bugfix)\.md|specs\/(.*\/)?spec\.md|specs\/[^/]*\.md)$/i, 'requirements'),
    ...named(/^tasks\.md$/i, 'tasks'),
    ...named(/^design\.md$/i, 'background'),
  ];
  const readable = pages.filter((page) => statSync(join(folder, page)).size <= MAX_FILE_BYTES);
  return {
    source: { name: basename(folder), format: formatAt(folder), files },
    folder,
    pages: readable.slice(0, MAX_PAGES),
  };
}

function formatAt(folder: string): Format | undefined {
  const names = folder.split(/[\\/]/).slice(-4);
  if (names.includes('.kiro')) return 'kiro';
  if (names.includes('openspec')) return 'openspec';
  return existsSync(join(folder, 'spec.md')) && names.at(-2) === 'specs' ? 'spec-kit' : undefined;
}

function filePlan(path: string): FoundPlan {
  const role = /^tasks\.md$/i.test(basename(path)) ? 'tasks' : 'requirements';
  const source: PlanSource = { name: basename(path), files: [{ ...namedFile(path), role }] };
  const above = dirname(dirname(path));
  if (basename(above) !== '.taskmaster' || basename(dirname(path)) !== 'tasks') {
    // Ralph keeps what it has learnt beside its stories.
    const progress =
      basename(path) === 'prd.json' &&
      entriesIn(dirname(path)).some((each) => each.isFile() && each.name === 'progress.txt');
    return { source, folder: dirname(path), pages: [basename(path), ...(progress ? ['progress.txt'] : [])] };
  }
  const docs = pagesIn(join(above, 'docs'), 0).filter((page) => statSync(page).size <= MAX_FILE_BYTES);
  const pages = [path, ...docs.slice(0, MAX_PAGES)].map((page) => relative(above, page).replaceAll('\\', '/'));
  return { source: { ...source, name: basename(dirname(above)), tag: currentTag(above) }, folder: above, pages };
}

function currentTag(folder: string): string | undefined {
  const state = join(folder, 'state.json');
  if (!existsSync(state)) return undefined;
  return readSource(namedFile(state), (text, report) => textField(readJson(text, report), ['currentTag'], report))
    .value;
}

/** Lists a folder's documents. It follows no link and skips hidden files, since agents get to read what it finds. */
function pagesIn(folder: string, depth: number): string[] {
  const entries = entriesIn(folder).filter(({ name }) => !name.startsWith('.') && name !== 'node_modules');
  return [
    ...entries.filter((entry) => entry.isFile() && PAGE.test(entry.name)).map(({ name }) => join(folder, name)),
    ...entries.flatMap((entry) =>
      entry.isDirectory() && depth < MAX_DEPTH ? pagesIn(join(folder, entry.name), depth + 1) : [],
    ),
  ];
}

function entriesIn(folder: string): Dirent[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
}
