import { ROLE_NAMES } from '../../domain/conversation';
import type { NoteKind } from '../../domain/events';
import { featuresOf, type Mission, notesOf } from '../../domain/mission';
import { assertionStatus } from '../../domain/status';
import { describeFailure } from '../../domain/validation';
import { inline, list, page, section } from './markdown';
import { scopeList } from './plan-page';

/** What somebody would need to take the mission over. */
export function notesPage(mission: Mission): string {
  const { plan, instructions, slices, proof } = mission;
  const noted = (kind: NoteKind): string[] => notesOf(mission, kind).map(({ text }) => inline(text));
  const criteria = plan.contract.assertions.map(
    ({ id, title }) => `[${assertionStatus(mission, id) === 'passed' ? 'x' : ' '}] ${inline(`${id}: ${title}`)}`,
  );
  const todo = featuresOf(mission)
    .filter(({ status }) => status === 'pending' || status === 'in_progress')
    .map(({ id, description }) => inline(`${id}: ${description}`, 200));
  const finished = slices.flatMap(({ id, feature, handoff }) =>
    handoff ? [inline(`${id} ${feature} (${handoff.outcome}): ${handoff.summary}`, 200)] : [],
  );
  return page(
    `Notes: ${inline(plan.goal.title)}`,
    section('Done criteria', list(criteria) || 'The contract is not written yet.'),
    section('Scope', scopeList(plan)),
    section('From the owner', list(instructions.map(({ text }) => inline(text)))),
    section('Facts', list(noted('fact')) || 'None yet.'),
    section('To do', list(proof ? [] : [...todo, ...noted('todo')]) || 'Nothing.'),
    section('Decisions', list(noted('decision')) || 'None yet.'),
    section('Failed paths', list(noted('failed_path')) || 'None yet.'),
    section('Finished slices', list(finished)),
  );
}

export function pitfallsPage(mission: Mission): string {
  const noted = notesOf(mission, 'pitfall', 'failed_path').map(
    ({ role, text }) => `${inline(text)} (${ROLE_NAMES[role]})`,
  );
  const caught = [...mission.fixes].flatMap(([fix, failures]) =>
    failures.map((failure) => `${inline(describeFailure(failure))}, taken up by ${inline(fix)}`),
  );
  return page(
    'Pitfalls',
    noted.length + caught.length === 0 && 'None yet.',
    section('Noted by the agents', list(noted)),
    section('Caught by validation', list(caught)),
  );
}
