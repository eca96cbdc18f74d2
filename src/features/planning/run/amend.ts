import { isDeepStrictEqual } from 'node:util';
import { PLAN_FILES } from '../../../core/agent-folder';
import { assertDefined, openSlice } from '../../../core/mission';
import type { Outcome } from '../../../core/owner-command';
import type { Project } from '../../../core/plan';
import { isAdded } from '../../../core/queue';
import { newEntries } from '../../../core/scope';
import type { Session } from '../../../engine/session';
import { plural } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { lookUpEntries } from '../../scope/run/commands';
import { closeSlice } from '../../scope/run/snapshots/slice-end';
import { requireApproved } from '../../steering/model/refusals';
import { editedSources } from '../model/amendment';
import { planWith } from '../model/draft';
import { type PlanSources, readPlan } from '../model/files/read-plan';
import { digestOf } from './plan-edits';
import { planSources } from './plan-input';

/** Amends the approved plan with the current goal, contract, features and services files. */
export async function amend(session: Session): Promise<Outcome> {
  requireApproved(session.mission);
  const sources = await planSources(session.home, session.mission.id);
  return amendWith(session, sources, readPlan(sources).project);
}

/** Amends the approved plan with exactly the edit that the open question describes. */
export function applyAmendment(session: Session): Promise<Outcome> {
  const { mission, files } = session;
  const edits = files.planEdits();
  if (digestOf(edits) !== mission.planning.amendment?.digest)
    throw new UserError(
      'The edit cannot be read just now. Try again, or take the files as they stand with "longhaul amend".',
    );
  return amendWith(session, editedSources(mission, edits), mission.plan.project);
}

/** Amends the approved plan with Master's draft. The plan's files are then written from the journal. */
export function applyDraft(session: Session): Promise<Outcome> {
  const { mission } = session;
  const draft = assertDefined(mission.planning.draft, 'draft');
  // A draft that no longer fits the features is refused before the slice is cut.
  planWith(mission.plan, draft);
  return betweenSlices(session, () => {
    session.record({ type: 'plan_amended', plan: planWith(mission.plan, draft), isDrafted: true });
    return { text: 'Amended the plan. What it changed must be proven anew.' };
  });
}

/** Ends the open slice first, whose assignment may be outdated. Its changes stay in the files. */
function betweenSlices(session: Session, change: () => Outcome): Promise<Outcome> {
  return session.exclusiveAccess.while(async () => {
    const open = openSlice(session.mission);
    if (open) await closeSlice(session, open, { outcome: 'cut', summary: '', failures: [] });
    return change();
  });
}

async function amendWith(session: Session, sources: PlanSources, project: Project): Promise<Outcome> {
  const { mission } = session;
  const { goal, contract, features } = sources;
  if (!goal || !contract || !features) throw new UserError("The plan's files under .agent/ are missing.");
  const read = readPlan(sources);
  const plan = { ...read, project, features: read.features.filter(({ id }) => !isAdded(mission, id)) };
  const comparable = ({ goal, contract, features, project }: typeof plan): unknown =>
    JSON.parse(
      JSON.stringify([
        goal,
        contract,
        project,
        features.map((each) => ({ ...each, status: each.status === 'cancelled' })),
      ]),
    );
  if (isDeepStrictEqual(comparable(plan), comparable(mission.plan)))
    throw new UserError(
      `The plan's files say nothing new.${mission.planning.draft ? " To take Master's draft, approve it." : ''}`,
    );
  const warnings = await lookUpEntries(session, newEntries(plan.goal.scope, mission.plan.goal.scope));
  return betweenSlices(session, () => {
    session.files.adopt(PLAN_FILES.goal, goal.bytes);
    session.files.adopt(PLAN_FILES.contract, contract.bytes);
    session.files.adopt(PLAN_FILES.features, features.bytes);
    session.record({ type: 'plan_amended', plan });
    return {
      text: `Amended the plan: ${plural(plan.contract.assertions.length, 'assertion')}. What it changed must be proven anew.`,
      warnings,
    };
  });
}
