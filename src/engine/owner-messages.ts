import { missionFile, PLAN_FILES } from '../core/agent-folder';
import { estimateTokens, type Role } from '../core/conversation';
import { type Instruction, type Mission, windowOf } from '../core/mission';
import { excerpt } from '../lib/text';
import type { PendingMessage } from './agent/agent';
import { cutTo, perTextLimit } from './agent/window';
import { attachmentMessages, goalImageMessages } from './image-messages';
import { bullets, describeScope, section, sections, share } from './prompt-text';
import type { Session } from './session';

const WINDOW_SHARE = 0.12;
/** No instruction is shortened below this. If there are too many for that, the oldest are left out. */
const MIN_TOKENS = 80;

/** The goal, the scope and the environment, which open every conversation. */
export function goalMessages(session: Session, role: Role): PendingMessage[] {
  return [{ key: 'background', text: () => describeGoal(session.mission, role) }, ...goalImageMessages(session)];
}

export function describeGoal(mission: Mission, role?: Role): string {
  const { goal } = mission.plan;
  const path = missionFile(mission.id, PLAN_FILES.goal);
  const text = excerpt(goal.text.trim(), share(mission, 0.2), () => `[Cut here. The whole goal is in ${path}.]`);
  return sections(
    section('Goal', text),
    section('Scope', describeScope(mission)),
    section('Environment', describeEnvironment(mission, role)),
  );
}

function describeEnvironment({ runner, startFolder, place, worktree }: Mission, role?: Role): string {
  const start = startFolder
    ? `The owner started in ${startFolder}/, so paths in their words may begin there. Your tools begin at the repository's root.`
    : "The owner started at the repository's root.";
  const tree = place
    ? "The mission has a git worktree of its own, which may lack the owner's ignored files, such as installed packages."
    : `The mission works in the owner's own folder, which is ${worktree ? 'a' : 'not a'} linked git worktree.`;
  // Acceptance works in a checkout, which its prompt describes.
  return bullets([
    ...(runner?.system ? [`System: ${runner.system}`] : []),
    start,
    ...(role === 'acceptance' ? [] : [tree]),
  ]);
}

/** The owner's messages, answers and decisions, shortened to fit their share of the context window. */
export function instructionMessages(session: Session): PendingMessage[] {
  const { mission } = session;
  const { instructions } = mission;
  const room = windowOf(mission) * WINDOW_SHARE;
  const where = missionFile(mission.id, 'NOTES.md');
  let left = room;
  const oldest = instructions.findLastIndex(({ text }) => (left -= Math.min(estimateTokens(text), MIN_TOKENS)) < 0) + 1;
  const shown = instructions.slice(oldest);
  const most = (): number =>
    perTextLimit(
      shown.map(({ text }) => text),
      room,
    );
  const pendingMessages = shown.flatMap((each) => [
    {
      key: `owner:${each.seq}`,
      text: () =>
        describeInstruction({ ...each, text: cutTo(each.text, most(), `[Cut here. Read all of it in ${where}.]`) }),
    },
    ...attachmentMessages(session, String(each.seq), each.images),
  ]);
  const older = { key: 'owner:older', text: () => `The owner has said more than fits here. Read it in ${where}.` };
  return [...(oldest > 0 ? [older] : []), ...pendingMessages].map((each) => ({ ...each, isWhole: true }));
}

function describeInstruction({ kind, text, images = [] }: Instruction): string {
  const attached = images.length > 0 ? ` (attached: ${images.map(({ name }) => name).join(', ')})` : '';
  return {
    message: `Message from the owner${attached}: ${text}`,
    answer: `The owner answered a question: ${text}`,
    assumption: `A question to the owner was left to this assumption: ${text}`,
    plan_comment: `The owner sent an earlier plan back with this comment: ${text}`,
    ruling: `The owner decided: ${text}`,
  }[kind];
}
