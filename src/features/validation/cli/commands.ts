import { Option } from 'commander';
import { command, exits, ofMission } from '../../../hosts/cli/program';
import { gate } from './gate';
import { tryCheck } from './try';

export function addValidationCommands(): void {
  ofMission({
    usage: 'try <assertion>',
    description: "run one assertion's check on the present tree, recording nothing",
    group: 'Scope and proof',
    after: 'accept',
    examples: ['VAL-CART-001'],
  })
    .option('--contract <file>', 'take the check from this file, or with "-" from standard input')
    .action(exits(tryCheck));
  command({
    usage: 'gate [id]',
    description: 'run the completion gate now, on the present tree',
    group: 'Scope and proof',
    after: 'amend',
  })
    .addOption(new Option('--settings-on-input').hideHelp())
    .action(exits(gate));
}
