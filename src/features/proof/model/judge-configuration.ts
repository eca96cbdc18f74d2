import { faultsIn } from '../../../lib/output/faults';
import { nameOf } from '../../../lib/paths';
import type { Problem, ProofCommand, Results, SplitChange } from '../schema/proof';
import { worseChecks } from './compare-runs';
import { isMissing, judgeCommand } from './judge-command';

/**
 * Finds a lint, typecheck or build that passes only because the change edits its script or its settings: with the old
 * ones, it fails on the new code as it did not on the old.
 */
export function changedConfiguration(command: ProofCommand, results: Results, split: SplitChange): Problem | undefined {
  const { baseline, oldConfig } = results;
  if (!baseline || !oldConfig || !failsAnew(command, results, split)) return undefined;
  const known = new Set(faultsIn(baseline.output));
  const faults = faultsIn(oldConfig.output).filter((fault) => !known.has(fault));
  const namesOneOf = (paths: string[]): boolean =>
    paths.some((path) => faults.some((fault) => fault.split(/[^\w.@-]+/).includes(nameOf(path))));
  const sources = split.changed.filter((path) => !split.configuration.includes(path) && !split.deleted.includes(path));
  // An old script that only misses a file which has been renamed or removed has found no fault in the code.
  if (namesOneOf(split.deleted.filter((path) => !split.configuration.includes(path))) && !namesOneOf(sources))
    return undefined;
  return {
    kind: 'changed_configuration',
    message: `\`${command.command}\` fails on the new code with the script and settings that it had before, which the change edits.`,
    items: split.configuration,
    output: oldConfig.output,
    command: command.name,
    evidence: oldConfig.evidence,
  };
}

function failsAnew(command: ProofCommand, { baseline, final, oldConfig }: Results, split: SplitChange): boolean {
  if (!baseline || !oldConfig) return false;
  if (command.kind === 'test')
    return worseChecks(baseline, oldConfig).length > 0 && worseChecks(baseline, final).length === 0;
  const failsIn = (run: Results['final']): boolean =>
    judgeCommand(command, { baseline, final: run }, split).problem !== undefined;
  return !isMissing(baseline) && failsIn(oldConfig) && !failsIn(final);
}
