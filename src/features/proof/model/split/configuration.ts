import { nameOf } from '../../../../lib/paths';
import type { ProofPlan } from '../../schema/proof';
import { partsOf } from '../command-steps';
import { isStaticCheck } from '../reports/chains';
import { filesRunBy, folderOf, joinPath, stepsOf } from './command-words';
import { scriptsReached, withCheckSettings } from './package-json';
import { checkSettingsSplitter, splice } from './segments';
import { type ChangedFile, type Content, isPackageJson } from './split-files';
import { isRunnerConfiguration } from './test-paths';

const TOOLS =
  'eslint|oxlint|oxfmt|tslint|jshint|stylelint|xo|prettier|biome|knip|markdownlint|ruff|flake8|pylint|isort|mypy|' +
  'pyright|golangci|staticcheck|clippy|rustfmt|shellcheck|rubocop|phpstan|psalm|phpcs|checkstyle|detekt|swiftlint';
const SETTINGS_FILE = new RegExp(
  String.raw`^\.?(${TOOLS})(rc|ignore|\.?config|[-_](suppressions|baseline|todo))?(\.\w+)*$(?<!\.(md|test\.\w+))|` +
    String.raw`^[tj]sconfig(\.[\w-]+)*\.json$|^\.(editorconfig|clang-tidy|clang-format)$`,
);
const PINNED_TOOL = new RegExp(String.raw`["'/](${TOOLS}|typescript)(?:": *"[\^~]?| *[=>~]= *)(\d[\w.]*)`, 'g');
const SOURCE_MODULE = /^[a-z\d]+\.([cm]?[jt]sx?|py|go|rs|rb|java)$/;
const NAMES_SETTINGS = /^(-[cp]|--(config(-file)?|project|rcfile|ignore-path))$/;
/** A build may run a part of the product, such as a generator. */
const PRODUCT = /(^|\/)(src|lib|app|cmd)\//;
const MANIFEST = /^(package\.json|pyproject\.toml|Cargo\.toml|go\.mod)$/;

/** A package.json of the old tree. */
export interface Manifest {
  path: string;
  text: string;
}

/** Whether a file may hold, by its name, the settings or scripts of a linter, a type checker or a build. */
export function mayConfigureChecks(path: string): boolean {
  return isSettingsFile(path) || isPackageJson(path) || checkSettingsSplitter(path) !== undefined;
}

function isSettingsFile(path: string): boolean {
  const name = nameOf(path);
  return SETTINGS_FILE.test(name) && !SOURCE_MODULE.test(name) && !isRunnerConfiguration(path);
}

/** Returns the commands that build, lint or check types, including test commands that do so on the way. */
export function configuredCommands({ commands }: ProofPlan, manifests: Manifest[]): ProofPlan['commands'] {
  return commands.filter(
    (each) => each.kind !== 'test' || linesOf(each, manifests).some(({ line }) => partsOf(line).some(isStaticCheck)),
  );
}

/**
 * Finds the changed files that tell a lint, a typecheck or a build what to do, and returns what the tree `oldConfig`
 * holds for each: its old form, or the new file with the old settings. A new package keeps its own settings, and so
 * does a tool whose version the change sets anew, since it may not even read the old ones.
 */
export function oldConfiguration(changes: ChangedFile[], plan: ProofPlan, manifests: Manifest[]): Map<string, Content> {
  if (configuredCommands(plan, manifests).length === 0) return new Map();
  const others = plan.commands.filter(({ kind }) => kind !== 'test');
  const lines = others.flatMap((command) => linesOf(command, manifests));
  const named = new Set(lines.flatMap(({ line, cwd }) => [...filesRunBy(line, cwd), ...settingsNamedIn(line, cwd)]));
  const newPackages = changes
    .filter(({ path, before }) => before === undefined && MANIFEST.test(nameOf(path)))
    .map(({ path }) => path.slice(0, -nameOf(path).length));
  const upgraded = upgradedTools(changes);

  const contentOf = ({ path, before, after }: ChangedFile): Content => {
    if (isSettingsFile(path) && upgraded.some((tool) => nameOf(path).includes(tool))) return 'after';
    if (before === undefined && newPackages.some((folder) => path.startsWith(folder))) return 'after';
    if (isSettingsFile(path) || (named.has(path) && !MANIFEST.test(nameOf(path)) && !PRODUCT.test(path)))
      return 'before';
    if (!before || !after) return 'after';
    const segments = checkSettingsSplitter(path);
    const commands = others.map(({ command }) => command);
    const spliced = segments ? splice(segments(after), segments(before)) : after;
    const text = isPackageJson(path) ? withCheckSettings(after, before, commands) : spliced;
    return text === after ? 'after' : { text };
  };
  return new Map(
    changes.map((file) => [file.path, contentOf(file)] as const).filter(([, content]) => content !== 'after'),
  );
}

/** Returns the tools whose version in a manifest differs, each by the word that its settings files have in their names. */
function upgradedTools(changes: ChangedFile[]): string[] {
  const versionsIn = (text = ''): Map<string, string | undefined> =>
    new Map([...text.matchAll(PINNED_TOOL)].map(([, tool = '', version]) => [tool, version]));
  return changes
    .filter(({ path }) => MANIFEST.test(nameOf(path)))
    .flatMap(({ before, after }) => {
      const now = versionsIn(after);
      return [...versionsIn(before)].filter(([tool, version]) => now.has(tool) && now.get(tool) !== version);
    })
    .map(([tool]) => (tool === 'typescript' ? 'tsconfig' : tool));
}

/** Returns a command's own line, and those of the package scripts that it leads to. */
function linesOf(
  { command, cwd }: ProofPlan['commands'][number],
  manifests: Manifest[],
): { line: string; cwd?: string }[] {
  const scripts = manifests.flatMap(({ path, text }) =>
    [...scriptsReached(text, [command]).values()].map((line) => ({ line, cwd: folderOf(path) })),
  );
  return [{ line: command, cwd }, ...scripts];
}

function settingsNamedIn(line: string, cwd = ''): string[] {
  return stepsOf(line.replaceAll('=', ' ')).flatMap((words) =>
    // After a shell or an interpreter, these options mean something else, as in `node -c app.js`.
    /^(node|ruby|perl|(ba|z)?sh|g?cc|g\+\+|clang)$/.test(words[0] ?? '')
      ? []
      : words.filter((_, at) => NAMES_SETTINGS.test(words[at - 1] ?? '')).map((word) => joinPath(cwd, word)),
  );
}
