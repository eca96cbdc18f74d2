/** What test runners, make and pnpm print when they stop at a failure. */
const STOPPED =
  /^Bail out!|stopping after \d+ failures|Interrupted: \d+ error|^panic: |^g?make(\[\d+\])?: \*\*\* |RUN_FIRST_FAIL/m;
const FAIL_FAST = /\s--?(bail|fail-?fast|stop-on-\w+)\b(?!=(0|false))/;
const STOPS_AT_ERRORS = /\bset -\w*e|errexit|^#!.* -\w*e|&&|\|\| *exit/;

/** Shell code that does something else when a test runner fails, besides exiting, printing or noting the failure. */
const BRANCHES_ON_FAILURE = [
  /(test|jest|mocha)[^\n;]*\|\|(?![\s{(]*(exit\b|true\b|:|echo\b|\w+=))/,
  /\b(if|elif|until|while) +(?!\[|test |command |grep )[^\n;]*(test|jest|mocha)/,
  /\$\?"? +(-ne|-eq|-gt|!=|==?) /,
];

/** Returns the command, and the scripts that npm, pnpm and yarn print as they run them. */
function commandLines(command: string, output: string): string[] {
  return [command, ...(output.match(/^[>$] .*/gm) ?? [])];
}

/** Returns the paths of the shell scripts that the command is seen to run. */
export function shellScriptsIn(command: string, output: string): string[] {
  const paths = commandLines(command, output).flatMap((line) => line.match(/[\w./-]+\.(ba)?sh\b/g) ?? []);
  return [...new Set(paths.filter((path) => !path.startsWith('/')))];
}

/**
 * Whether the failure of a runner that has no hook may have kept other tests from running. `scripts` are the texts of
 * the scripts that ran whole, and not part by part.
 */
export function mayHaveStoppedEarly(command: string, output: string, scripts: string[]): boolean {
  return (
    STOPPED.test(output) ||
    commandLines(command, output).some((line) => FAIL_FAST.test(line)) ||
    scripts.some((text) => STOPS_AT_ERRORS.test(text) || FAIL_FAST.test(text))
  );
}

/** Whether the command may take another path than usual when a hook hides a runner's failure from it. */
export function branchesOnFailure(command: string, output: string, scripts: string[]): boolean {
  const texts = [...commandLines(command, output), ...scripts];
  return texts.some((text) => BRANCHES_ON_FAILURE.some((pattern) => pattern.test(text)));
}
