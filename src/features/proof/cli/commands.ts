import { InvalidArgumentError, Option } from 'commander';
import { allowWriteOption } from '../../../hosts/cli/allow-write-option';
import { command, exits } from '../../../hosts/cli/program';
import { allowSecretOption } from '../../../hosts/cli/run-options';
import { verify } from './verify';

export function addProofCommands(): void {
  command({
    usage: 'verify',
    description: 'test a branch in a clean checkout, old tests on new code too; needs no model',
    group: 'Scope and proof',
    after: 'gate',
    examples: ['--base origin/main', '--contract contract.md --save proof.json', '--proof proof.json'],
  })
    .option('--base <rev>', 'compare with where HEAD left this revision; by default the default branch')
    .option('--contract <file>', "also prove this contract's assertions")
    .option('--proof <file>', 'run again what this proof.json records, trusting none of its results')
    .option('--save <file>', 'write the proof to this file, as an in-toto statement')
    .option('--services <file>', "take the commands from this services.yaml, not the base's")
    .option('--may-change <test>', 'a test, or a path of tests, that is meant to change or go (repeatable)', collect)
    .option('--test-path <glob>', 'count these files as tests too (repeatable)', collect)
    .option('--allow-host <host>', 'a host that commands may reach, or "*" for all (repeatable)', collect)
    .addOption(
      new Option('--sandbox <mode>', 'whether commands run in the sandbox')
        .choices(['auto', 'off', 'required'])
        .default('auto'),
    )
    .addOption(allowWriteOption())
    .addOption(allowSecretOption())
    .option('-y, --yes', 'do not ask before running the commands')
    .action(exits(verify));
}

/** An empty glob would match every file, and is most likely a variable that was not set. */
function collect(value: string, earlier: string[] = []): string[] {
  if (value.trim() === '') throw new InvalidArgumentError('It is empty.');
  return [...earlier, value];
}
