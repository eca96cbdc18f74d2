import { exits, ofMission } from '../../../hosts/cli/program';
import { type OfMission, pathIn, steer } from '../../../hosts/cli/steer';

export function addScopeCommands(): void {
  ofMission({
    usage: 'forbid <path...>',
    description: 'add to the forbidden paths',
    group: 'Scope and proof',
    after: 'allow',
    examples: ['"migrations/**"'],
  }).action(exits(forbid));
}

function forbid(written: string[], flags: OfMission): Promise<number> {
  return steer(
    flags.mission,
    (view) => ({ type: 'change_scope', scope: { allow: [], forbid: written.map((path) => pathIn(view, path)) } }),
    flags,
  );
}
