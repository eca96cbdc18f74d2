import { parse, type SyntaxNode } from 'unbash';
import { joinPath } from './split/command-words';
import { scriptsIn } from './split/package-json';

/** Returns a file of one tree, by its path in the repository. */
export type ReadFile = (path: string) => string | undefined;

/** A part of a command that must pass for the command to pass. */
export interface Step {
  text: string;
  /** The working folder, relative to the repository. */
  folder: string;
}

const SCRIPT_CALL =
  /^(npm|pnpm|yarn)(?: (?:-s|--silent))?(?: (run|run-script))?((?: (?:-s|--silent|--if-present))*) (\w[\w:.-]*)((?: (?:-s|--silent|--if-present))*)$/;
const RUNS_A_PACKAGE = /^(npx|pnpm exec) (?!-)/;

/**
 * Lists what a command runs, in order, through `&&`, `cd` and the scripts of package.json. Any other construct is one
 * step. A missing script that is called with `--if-present` has no step.
 */
export function commandSteps(command: string, cwd: string, read: ReadFile, callers: string[] = []): Step[] {
  let folder = joinPath(cwd, '');
  return partsOf(command).flatMap((text) => {
    const target = /^cd ([\w@./-]+)$/.exec(text)?.[1];
    if (target !== undefined) {
      folder = joinPath(folder, target);
      return [];
    }
    const inner = subshellBody(text);
    if (inner !== undefined) return commandSteps(inner, folder, read, callers);
    const lines = scriptLines(text, folder, read);
    const call = `${folder} ${text}`;
    if (!lines || callers.includes(call)) return [{ text: text.replace(RUNS_A_PACKAGE, ''), folder }];
    return lines.flatMap((line) => commandSteps(line, folder, read, [...callers, call]));
  });
}

/** If `text` only calls a script of package.json, returns the command lines that the package manager runs for it. */
export function scriptLines(text: string, folder: string, read: ReadFile): string[] | undefined {
  const [, manager, verb, before = '', word = '', after = ''] = SCRIPT_CALL.exec(text) ?? [];
  const name = word === 't' && !verb ? 'test' : word;
  const manifest = manager && read(joinPath(folder, 'package.json'));
  if (!manifest || (manager === 'npm' && !verb && name !== 'test')) return undefined;
  const scripts = scriptsIn(manifest);
  if (!scripts.has(name)) return `${before}${after}`.includes('--if-present') ? [] : undefined;
  const lines = [`pre${name}`, name, `post${name}`].flatMap((each) => scripts.get(each) ?? []);
  // Whether pnpm and yarn run `pre` and `post` scripts depends on their version.
  return manager === 'npm' || lines.length === 1 ? lines : undefined;
}

/** Divides `a && b` into its parts. Any other command is its own only part. */
export function partsOf(command: string): string[] {
  const node = onlyCommand(command);
  const isChain = node?.type === 'AndOr' && !node.operators.includes('||');
  return isChain ? node.commands.map(({ pos, end }) => command.slice(pos, end).trim()) : [command.trim()];
}

function subshellBody(text: string): string | undefined {
  return onlyCommand(text)?.type === 'Subshell' ? /^\((.*)\)$/s.exec(text)?.[1] : undefined;
}

function onlyCommand(text: string): SyntaxNode | undefined {
  const { commands, errors } = parse(text);
  const [first] = commands;
  return errors?.length || commands.length !== 1 || first?.background ? undefined : first?.command;
}
