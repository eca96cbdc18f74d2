import type { ProofCommand } from '../schema/proof';
import type { TestRun } from '../schema/test-run';
import { hasPassed } from './compare-runs';

/** A quicker command gains too little from running beside another. */
const MIN_SECONDS = 2;
/** A suite that fails beside other commands must run again, so it joins them only if they take this share of its time. */
const MIN_SHARE_OF_SUITE = 0.2;

/**
 * Returns the project's commands that are worth running at the same time, slowest first. `before` gives a command's run
 * on the old tree, where it must have passed and rewritten nothing. Two suites may share a port or a database, so there
 * is at most one.
 */
export function sideBySide(
  commands: ProofCommand[],
  before: (command: ProofCommand) => TestRun | undefined,
): ProofCommand[] {
  const slow = commands
    .flatMap((command) => {
      const run = command.kind === 'build' ? undefined : before(command);
      return run && hasPassed(run) && !run.rewritten && run.seconds >= MIN_SECONDS ? { command, ...run } : [];
    })
    .sort((a, b) => b.seconds - a.seconds);
  const others = slow.filter(({ command }) => command.kind !== 'test');
  const saved = others.reduce((sum, { seconds }) => sum + seconds, 0);
  const suite = slow.find(({ command, seconds }) => command.kind === 'test' && saved >= seconds * MIN_SHARE_OF_SUITE);
  return slow.filter((each) => each === suite || others.includes(each)).map(({ command }) => command);
}
