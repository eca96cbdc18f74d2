import { missionFile, PLAN_FILES } from '../../../core/agent-folder';
import { estimateTokens } from '../../../core/conversation';
import type { Mission } from '../../../core/mission';
import type { Feature } from '../../../core/plan';
import { describeGoal } from '../../../engine/owner-messages';
import { bullets, describeAssertion, section, sections, share } from '../../../engine/prompt-text';
import { excerpt, oneLine, someOf } from '../../../lib/text';
import { missionNotes } from '../../context/run/recap';
import { waitingFeatures } from '../model/patrol/replan';

/** What each member of a committee concentrates on. */
export const PERSPECTIVES = [
  { name: 'the code', question: 'What does the code really do, and where does that differ from what is expected?' },
  {
    name: 'the test and the environment',
    question: 'Is the failing command sound? Consider its fixtures, configuration, dependencies, services and timing.',
  },
  {
    name: "the assignment's assumptions",
    question: 'What do the assignment and the attempts take for granted that is not so in this repository?',
  },
] as const;

export type Perspective = (typeof PERSPECTIVES)[number];

export function delegateBrief(mission: Mission, task: string): string {
  return sections(fit(mission, describeGoal(mission), 0.08), section('Your task', fit(mission, task, 0.2)));
}

export function advisorBrief(mission: Mission, digest: string, perspective?: Perspective): string {
  return sections(
    background(mission),
    trouble(mission, digest),
    section(
      'Your lens',
      perspective && `Others look elsewhere. You look at ${perspective.name}. ${perspective.question}`,
    ),
  );
}

export function chairBrief(mission: Mission, digest: string, analyses: string[]): string {
  return sections(trouble(mission, digest), ...analyses.map((analysis) => fit(mission, analysis, 0.15)));
}

export function replanBrief(mission: Mission, stuck: Feature, digest: string): string {
  const claimed = mission.plan.contract.assertions.filter(({ id }) => stuck.fulfills.includes(id));
  const others = waitingFeatures(mission)
    .filter(({ id }) => id !== stuck.id)
    .map((feature) => describeFeature(feature, 120));
  const shown = someOf(others, Math.floor(share(mission, 0.05) / 200), '\n');
  const whole = `All are in ${missionFile(mission.id, PLAN_FILES.features)}.`;
  const own = sections(describeFeature(stuck), bullets(stuck.expectedBehavior), ...claimed.map(describeAssertion));
  return sections(
    background(mission),
    section('The other waiting features', shown && `${fit(mission, shown, 0.05)}\n${whole}`),
    section('The stuck feature', fit(mission, own, 0.07)),
    trouble(mission, digest),
  );
}

/** Cuts text to this share of the model's context window. It goes by estimated tokens, so it suits any script. */
export function fit(mission: Mission, text: string, part: number, maxCharacters = Infinity): string {
  const room = (text.length * share(mission, part)) / 3 / Math.max(1, estimateTokens(text));
  return excerpt(text, Math.min(Math.floor(room), maxCharacters), () => '[Cut here.]');
}

function background(mission: Mission): string {
  return sections(fit(mission, describeGoal(mission), 0.08), fit(mission, missionNotes(mission), 0.04));
}

function trouble(mission: Mission, digest: string): string {
  return section('The trouble', fit(mission, digest, 0.14));
}

function describeFeature({ id, milestone, dependsOn, fulfills, description }: Feature, max?: number): string {
  const links = [
    `milestone ${milestone}`,
    dependsOn.length > 0 && `depends on ${dependsOn.join(', ')}`,
    fulfills.length > 0 && `fulfills ${fulfills.join(', ')}`,
  ];
  return `${id} (${links.filter(Boolean).join('; ')}): ${oneLine(description, max)}`;
}
