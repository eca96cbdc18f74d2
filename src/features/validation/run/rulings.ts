import { isDeepStrictEqual } from 'node:util';
import type { CommandOf } from '../../../app/commands';
import { PLAN_FILES } from '../../../core/agent-folder';
import { openSlice } from '../../../core/mission';
import type { Outcome } from '../../../core/owner-command';
import type { Project } from '../../../core/plan';
import { isAdded } from '../../../core/queue';
import { newEntries } from '../../../core/scope';
import { checkedText } from '../../../engine/owner-text';
import type { Session } from '../../../engine/session';
import { isFaultOf, testsIn } from '../../../lib/output/test-results';
import { didYouMean } from '../../../lib/suggestion';
import { oneLine, plural, someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { outputOf } from '../../../platform/store/evidence-files';
import { editedSources } from '../../planning/model/amendment';
import { digestOf } from '../../planning/run/plan-edits';
import { type PlanSources, planSources, readPlan } from '../../planning/run/plan-input';
import { lookUpEntries } from '../../scope/run/scope-commands';
import { closeSlice } from '../../scope/run/slice-end';

const MAX_ERRORS = 20;

export function waive(session: Session, { assertion, reason, shown }: CommandOf<'waive'>): Promise<Outcome> {
  const { assertions } = approved(session).plan.contract;
  const ids = assertions.map(({ id }) => id);
  const id = ids.find((each) => each.toLowerCase() === assertion.trim().toLowerCase());
  if (!id) throw new UserError(`There is no assertion "${assertion}".${didYouMean(assertion, ids)}`);
  if (shown !== undefined && shown !== JSON.stringify(assertions[ids.indexOf(id)]))
    throw new UserError(`${id} has been amended since it was shown, so it was not waived. Read it again.`);
  const text = checkedText(reason);
  return betweenValidations(session, () => {
    session.record({ type: 'assertion_waived', id, reason: text });
    return { text: `Waived ${id}. The report says so, with your reason.` };
  });
}

/** Only what failed before the mission can be excluded. A test is named in full, or by a part that fits no other. */
export function exclude(session: Session, wanted: string[]): Promise<Outcome> {
  const runs = [...(approved(session).validation.baseline?.runs.values() ?? [])].filter(
    ({ exitCode }) => exitCode !== 0,
  );
  const failed = [...new Set(runs.flatMap(({ id }) => testsIn(outputOf(session.store, id)).failed))];
  const names = wanted.map((part) => {
    const [name, ...others] = failed.includes(part) ? [part] : failed.filter((each) => each.includes(part));
    if (name && others.length === 0) return name;
    const problem = name ? `"${part}" fits several tests` : `No test named "${part}" failed before the mission`;
    throw new UserError(`${problem}. Those that failed: ${someOf(failed, 20, '; ') || 'none'}.`);
  });
  const faults = runs
    .flatMap((run) => run.faults ?? [])
    .filter((fault) => names.some((name) => isFaultOf(fault, name)));
  return betweenValidations(session, () => {
    session.record({ type: 'tests_excluded', names, faults: [...new Set(faults)] });
    return { text: `No check is held to ${someOf(names, 5, '; ')} now.` };
  });
}

/** Takes in the goal, contract, features and services as they now stand in their files. */
export async function amend(session: Session): Promise<Outcome> {
  approved(session);
  const sources = await planSources(session.home, session.mission.id);
  return amendWith(session, sources, readPlan(sources).project);
}

/** Takes in just the edit that was offered. */
export function takeAmendment(session: Session): Promise<Outcome> {
  const { mission, files } = session;
  const edits = files.planEdits();
  if (digestOf(edits) !== mission.planning.amendment?.digest)
    throw new UserError(
      'The edit cannot be read just now. Try again, or take the files as they stand with "longhaul amend".',
    );
  return amendWith(session, editedSources(mission, edits), mission.plan.project);
}

async function amendWith(session: Session, sources: PlanSources, project: Project): Promise<Outcome> {
  const { mission } = session;
  const { goal, contract, features } = sources;
  if (!goal || !contract || !features) throw new UserError("The plan's files under .agent/ are missing.");
  const read = readPlan(sources);
  const plan = { ...read, project, features: read.features.filter(({ id }) => !isAdded(mission, id)) };
  const essence = ({ goal, contract, features, project }: typeof plan): unknown =>
    JSON.parse(
      JSON.stringify([
        goal,
        contract,
        project,
        features.map((each) => ({ ...each, status: each.status === 'cancelled' })),
      ]),
    );
  if (isDeepStrictEqual(essence(plan), essence(mission.plan))) throw new UserError("The plan's files say nothing new.");
  const warnings = await lookUpEntries(session, newEntries(plan.goal.scope, mission.plan.goal.scope));
  return session.exclusiveAccess.while(async () => {
    const open = openSlice(mission);
    if (open) await closeSlice(session, open, { outcome: 'cut', summary: '', failures: [] });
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

/** Errors count only in files that the mission changed, and only while it is at work. */
export function reportErrors(session: Session, { path, errors }: CommandOf<'report_errors'>): void {
  const {
    proof,
    development: { touched },
    review: { findings: raised },
  } = session.mission;
  const findings = errors.slice(0, MAX_ERRORS).map(({ line, message }) => ({
    kind: 'defect' as const,
    path,
    line,
    text: `The editor reports: ${oneLine(message, 300)}`,
    evidence: [],
  }));
  const known = raised.filter((each) => each.by === 'editor' && each.path === path && each.state !== 'closed');
  const isSame = isDeepStrictEqual(new Set(known.map(({ text }) => text)), new Set(findings.map(({ text }) => text)));
  if (touched.has(path) && !proof && !isSame) session.record({ type: 'errors_reported', path, findings });
}

function approved({ mission }: Session): Session['mission'] {
  if (mission.stage !== 'approved') throw new UserError('The plan is not approved yet, so just edit it.');
  return mission;
}

/** A validation under way would otherwise finish by the old terms. */
function betweenValidations(session: Session, action: () => Outcome): Promise<Outcome> {
  const run = (): Promise<Outcome> => Promise.resolve(action());
  return openSlice(session.mission) ? run() : session.exclusiveAccess.while(run);
}
