import type { Evidence } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import type { PendingMessage } from '../../../engine/agent/agent';
import { oneLine } from '../../../lib/text';
import type { OutputOf } from '../../context/run/recap';
import { proofPlanOf } from '../../validation/model/proof-plan';

/** The output is searched whatever the exit code, since agents put several commands in one call. */
const NOT_INSTALLED =
  /sh: .*: (command )?not found|sh: .*\bbin\/\S+: No such file|command not found: |No module named|Cannot find (module|package) '[^./]|could not determine executable/;
const RECENT_COMMANDS = 5;

/** Tells Development where the checks run, once one of its commands has lacked a program or a package. */
export function missingToolMessages(mission: Mission, commands: Evidence[], outputOf: OutputOf): PendingMessage[] {
  if (mission.validation.place?.kind !== 'checkout') return [];
  if (!commands.slice(-RECENT_COMMANDS).some(({ id }) => NOT_INSTALLED.test(outputOf(id)))) return [];
  const { install } = proofPlanOf(mission);
  if (install === undefined) return [];
  const text = (): string =>
    `The runner runs the checks in a clean checkout after \`${oneLine(install, 200)}\`, so it may have tools that this ` +
    "folder lacks. If this folder has no packages at all, run that command here. Otherwise keep the owner's as they are: " +
    'install what you need in a temporary folder, or leave such a check to handoff, which returns any failure.';
  return [{ key: 'missing-tools', text }];
}
