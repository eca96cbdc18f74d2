import { displayName } from '../../addons/acp/schema/agents';
import { arrivalFacts, branchFacts } from '../../addons/threads/view/branch-facts';
import { missionFile, PROOF_FILE } from '../../core/agent-folder';
import { Role, ROLE_NAMES } from '../../core/conversation';
import { describeProgress, describeSpending, describeUsage } from '../../core/figures';
import { fixedSliceFindings } from '../../core/findings';
import type { Mission } from '../../core/mission';
import { chosenAgent } from '../../core/options';
import { notesOf } from '../../features/notes/schema/state';
import { describeViolation } from '../../features/scope/view';
import {
  assertionTable,
  caughtFailures,
  checkTable,
  findingItem,
} from '../../features/validation/view/acceptance-page';
import { someOf } from '../../lib/text';
import { code, inline, inlineList, list, section, table } from '../../lib/write-markdown';
import { changedFiles } from './changes';
import { reportedValidation } from './testing';

/** Returns the part of the report that is about the mission rather than the change. */
export function detailSections(mission: Mission): string[] {
  const { id, proof, fence, planning } = mission;
  const commands = (reportedValidation(mission)?.trials ?? []).filter(({ trial }) => trial.kind === 'command');
  const decisions = [...mission.instructions, ...notesOf(mission, 'decision').filter(({ relay }) => !relay)];
  const files = changedFiles(mission).map(({ path, kind }) => `- ${code(path)} ${kind}`);
  return [
    proof
      ? `Longhaul mission ${code(id)}. The gate passed on the final tree, ${code(proof.snapshot.slice(0, 12))}. ${describeProgress(mission)}.`
      : `Longhaul mission ${code(id)}.`,
    proof?.experiments
      ? `To run the proof again: ${code(`longhaul verify --proof ${missionFile(id, PROOF_FILE)}`)}`
      : '',
    section('Assertions', assertionTable(mission)),
    section("The project's commands", checkTable(commands)),
    section('Changes', someOf(files, 300, '\n')),
    section('Origin and branch', inlineList(branchFacts(mission))),
    section('Outside events', inlineList(arrivalFacts(mission))),
    section(
      'Caught by validation, and sent back',
      list([...caughtFailures(mission), ...fixedSliceFindings(mission).map(findingItem)]),
    ),
    section("Master's doubts when it planned", !planning.isUnread && inlineList(planning.survey?.doubts ?? [])),
    section('At the fence', inlineList([...new Set(fence.violations.map((each) => describeViolation(each)))])),
    section(
      'Not in the snapshots, so beyond undo',
      list(fence.skipped.map(({ path, why }) => `${code(path)}: ${inline(why)}`)),
    ),
    section('Decisions', inlineList(decisions.map(({ text }) => text))),
    section('Time and cost', `${describeSpending(mission)}.`, usageTable(mission)),
  ];
}

function usageTable(mission: Mission): string {
  const { spent, runner } = mission;
  const worker = (role: Role): string => displayName(chosenAgent(mission.options, role) ?? runner?.models[role] ?? '');
  const rows = Role.options
    .filter((role) => spent.byRole[role].inputTokens > 0)
    .map((role) => [ROLE_NAMES[role], inline(worker(role)), describeUsage(spent.byRole[role])]);
  return table(['Role', 'Model', 'Usage'], rows);
}
