import type { Mission } from '../../../core/mission';
import { bullets, section, sections, share } from '../../../engine/prompt-text';
import { countsOf } from '../../../lib/tally';
import { excerpt, oneLine, plural, someOf } from '../../../lib/text';
import { writeFeatures } from '../model/files/features';
import { earlierAssertions, ownTextOf } from '../model/follow-up';
import { importedLists, importedRules } from './imported-brief';

const UNATTENDED = 'Nobody will answer a question, so do not `ask`. Give your assumptions as `doubts` of the survey.';

/** Builds Master's brief: an overview of the repository, the plan so far, and its task. */
export function planningBrief(mission: Mission, files: string[], notes: string): string {
  const {
    plan,
    planning: { survey, given, imported },
  } = mission;
  const whose = (isGiven: boolean): string => (isGiven ? "The owner's" : 'The present');
  const fitted = (text: string): string => excerpt(text, share(mission, 0.25), () => '[Cut here for length.]');
  return sections(
    section('Files', files.length > 0 ? overview(files, share(mission, 0.05)) : 'None: this is a new project.'),
    notes,
    section('Your survey', survey?.summary),
    section(`${whose(given.contract)} contract`, fitted(ownTextOf(plan.contract))),
    section('Assertions of earlier missions', fitted(earlierList(mission))),
    section(`${whose(given.features)} features`, plan.features.length > 0 && fitted(writeFeatures(plan.features))),
    section('Commands and checks that have run already', rehearsed(mission)),
    imported && importedLists(mission, imported),
    section(
      'Your task',
      sections(task(mission), imported && importedRules(imported), mission.options.yes && UNATTENDED),
    ),
  );
}

function rehearsed({ validation: { rehearsal } }: Mission): string {
  const line = (label: string, hasPassed: boolean): string[] => {
    const trials = rehearsal?.trials.filter(({ passed }) => passed === hasPassed) ?? [];
    const names = trials.map(({ trial, evidence }) => (hasPassed ? trial.subject : `${trial.subject} (${evidence})`));
    return names.length > 0 ? [`${label}: ${someOf(names, 30)}`] : [];
  };
  return bullets([...line('Passed', true), ...line('Failed', false)]);
}

function earlierList(mission: Mission): string {
  const lines = earlierAssertions(mission).map(({ id, title }) => `${id}: ${oneLine(title, 200)}`);
  const rule = mission.planning.given.contract
    ? 'They are part of the contract, and no feature needs to claim them.'
    : 'They are added to your contract, so do not repeat or claim them. Name in `drops` any that the goal contradicts, and write what holds instead.';
  return lines.length > 0 ? `${rule}\n${bullets(lines)}` : '';
}

function task({ instructions, planning: { given } }: Mission): string {
  if (instructions.some(({ kind }) => kind === 'plan_comment')) {
    return "Revise the plan as the owner's comment asks. It is shown above with their own edits: keep those. Then propose it again.";
  }
  if (given.contract)
    return 'Survey the repository, write features that claim each of these assertions, and propose the plan.';
  if (given.features) {
    return 'Survey the repository, write a contract with exactly the ids that these features fulfil, and propose the plan.';
  }
  return 'Plan this mission.';
}

/** Lists every file if they fit in `room` characters, or else folders with file counts, as deep as fits. */
function overview(files: string[], room: number): string {
  for (let depth = 12; ; depth--) {
    const entries = files.map((file) => {
      const parts = file.split('/');
      return parts.length > depth ? `${parts.slice(0, depth).join('/')}/` : file;
    });
    const text = [...countsOf(entries)].map(([entry, n]) =>
      entry.endsWith('/') ? `${entry} (${plural(n, 'file')})` : entry,
    );
    if (depth === 1 || text.join('\n').length <= room) return excerpt(text.join('\n'), room, () => '...');
  }
}
