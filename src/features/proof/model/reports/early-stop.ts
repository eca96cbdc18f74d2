/** What test runners, make and pnpm print when they stop at a failure. */
const STOPPED =
  /^Bail out!|stopping after \d+ failures|Interrupted: \d+ error|^panic: |^g?make(\[\d+\])?: \*\*\* |RUN_FIRST_FAIL/m;
const FAIL_FAST = /\s--?(bail|fail-?fast|stop-on-\w+)\b(?!=(0|false))/;
const STOPS_AT_ERRORS = /\bset -\w*e|errexit|^#!.* -\w*e|&&|\|\| *exit/;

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
