import { HOME, isTemporary, pathOf, type Place, UNKNOWN_FOLDER } from './paths';
import { afterOptions, ASSIGNMENT, FOUND_PROCESSES, isOption, programOf, setOf, UNKNOWN } from './words';

const LONGEST_VALUE = 400;
const NEW_FOLDER = '/tmp/<new>';
const PROCESS_SEARCHES = setOf('pgrep pidof ps lsof fuser ss netstat tasklist');

/** Tracks the shell's working directory and variables along a command line, as far as its text shows them. */
export class ShellState implements Place {
  folder: string;
  readonly variables = new Map([
    ['HOME', HOME],
    ['USERPROFILE', HOME],
    ['TMPDIR', '/tmp'],
    ['PPID', FOUND_PROCESSES],
  ]);
  /** Folders known to exist, such as those that the line has created. A `cd` to one of them cannot fail. */
  private readonly knownFolders = new Set(['/tmp', NEW_FOLDER]);
  private cdMayHaveFailed = false;
  private stopsAtFailure = false;

  constructor(readonly root: string) {
    this.folder = root;
  }

  valueOf(name: string): string {
    const value = name === 'PWD' ? this.folder || '/' : this.variables.get(name);
    return value !== undefined && value.length <= LONGEST_VALUE ? value : UNKNOWN;
  }

  assign(assignment: string): void {
    const [start = '', name = ''] = ASSIGNMENT.exec(assignment) ?? [];
    const value = assignment.slice(start.length);
    this.variables.set(name, value.includes(FOUND_PROCESSES) ? FOUND_PROCESSES : value);
  }

  /** Applies a command's effect to this state, and returns what the command would print, or `UNKNOWN`. */
  simulate(words: string[], input: string): string {
    const program = programOf(words);
    const operands = words.slice(afterOptions(words, 1));
    if (program === 'cd' || program === 'pushd' || program === 'popd') {
      const goesBack = program === 'popd' || words[1] === '-';
      this.folder = goesBack ? UNKNOWN_FOLDER : pathOf(this.folder, operands[0] ?? HOME);
      this.cdMayHaveFailed ||= !this.knownFolders.has(this.folder);
    } else if (program === 'mkdir') for (const path of operands) this.knownFolders.add(pathOf(this.folder, path));
    else if (program === 'set' && /^[-+][a-z]*e/.test(words[1] ?? ''))
      this.stopsAtFailure = isOption(words[1] ?? '', 'e');

    if (input.includes(FOUND_PROCESSES)) return FOUND_PROCESSES;
    if (PROCESS_SEARCHES.has(program)) return words.at(-2) === '-P' && words.at(-1) !== '1' ? UNKNOWN : FOUND_PROCESSES;
    if (program === 'echo' || program === 'which' || program === 'command') return operands.join(' ');
    if (program === 'printf')
      return operands
        .join(' ')
        .replace(/^%s(\\n)? /, '')
        .replaceAll('\\n', '\n');
    if (program === 'cat' && operands.length === 0) return input;
    if (program === 'pwd') return this.valueOf('PWD');
    if (program === 'mktemp' && operands.every((path) => words.includes('-t') || isTemporary(this, path)))
      return NEW_FOLDER;
    if (program === 'git' && words.includes('--show-toplevel')) return isTemporary(this, '.') ? this.folder : this.root;
    return UNKNOWN;
  }

  /**
   * Updates the state at the operator after a command. After `cd /tmp/x;` the shell may still be in the repository,
   * because `cd` can fail. After `&&` or `|| exit` it cannot be.
   */
  crossOperator(operator: string, isExitNext: boolean): void {
    if (operator === '&&' || operator === '|') return;
    const isCertain = operator === '||' ? isExitNext : operator === ';' && this.stopsAtFailure;
    if (this.cdMayHaveFailed && !isCertain && isTemporary(this, '.')) this.folder = UNKNOWN_FOLDER;
    this.cdMayHaveFailed = false;
  }

  /** Runs `action` as a subshell would: the working directory and `set -e` are restored afterwards. */
  inSubshell<T>(action: () => T, folder = '.'): T {
    const before = { folder: this.folder, cdMayHaveFailed: this.cdMayHaveFailed, stopsAtFailure: this.stopsAtFailure };
    this.folder = pathOf(this.folder, folder);
    this.cdMayHaveFailed = false;
    const result = action();
    Object.assign(this, before);
    return result;
  }
}
