import { AGENT_FOLDER, missionFile, PLAN_FILES } from '../../../core/agent-folder';
import { COMMAND } from '../../../core/editor-command-ids';
import type { Mission } from '../../../core/mission';
import type { Choice, QuestionKinds } from '../../../core/question-kind';
import { estimateCost } from '../../../core/spending/estimate';
import { english, someOf, type Translate } from '../../../lib/text';
import type { Amendment } from '../schema/events';
import type { PlanningQuestion } from '../schema/questions';

export const PLANNING_QUESTIONS = {
  plan: {
    example: {},
    text: (_question, t) => t('The plan waits for your approval.'),
    howToAnswer: () => 'Answer with `longhaul approve`, or `longhaul reject "what to change"`.',
    waitEvents: { begin: 'plan_proposed', end: ['plan_approved', 'plan_rejected'] },
    // In a mission that was rebuilt from its files, only a person can approve a contract that was edited meanwhile.
    allowsYes: ({ notes }) => notes.editedFrom === undefined,
    beyondYes:
      'tests that cannot be used, and whatever only Master asked to allow, such as a host or a test that may change',
    warnings: (mission, t) =>
      isUnguarded(mission)
        ? [
            t('There is no sandbox here, so commands will run with all your rights.'),
            ...(mission.runner?.sandboxMissing ? [mission.runner.sandboxMissing] : []),
          ]
        : [],
    page: 'PLAN.md',
    files: editablePlanFiles,
    chat: { needsDetails: true, summary: ({ planning }) => planning.summary },
    terminalPrompt: () => 'Approve the plan?',
    choices: (_question, mission, t) => [
      { label: t('Read Plan'), icon: 'book', editor: { command: COMMAND.openPlan } },
      { label: t('Approve Plan'), icon: 'check', terminalLabel: 'yes', sends: { type: 'approve' } },
      ...(isUnguarded(mission) ? [approveWithAskCommands(t)] : []),
      {
        label: t('Send Back…'),
        icon: 'reply',
        terminalLabel: 'no',
        sends: { type: 'reject' },
        input: {
          title: t('Send the Plan Back'),
          prompt: t('What should change?'),
          explanation: t('Master revises the plan, with your edits to its files, and proposes it again.'),
        },
      },
      { label: t('Edit Plan…'), icon: 'edit', editor: { command: COMMAND.editPlan } },
      {
        label: t('Approve and Review Later'),
        icon: 'run-all',
        terminalLabel: 'go on without waiting for my review of the first slice',
        sends: { type: 'approve', options: { provisional: true } },
      },
      ...(estimateCost(mission) ? [approveWithMaxCost(t)] : []),
    ],
  },

  clarification: {
    example: { text: 'Which currency?', assumption: 'Euros.' },
    text: ({ text, assumption }, t) => t('Master asks: {0} Unless you say otherwise: {1}', text, assumption),
    howToAnswer: () => 'Answer with `longhaul reject "your answer"`, or accept the assumption with `longhaul approve`.',
    waitEvents: { begin: 'question_asked', end: ['question_answered'] },
    allowsYes: () => true,
    chat: { rejectWord: 'answer' },
    terminalDetails: ({ assumption }) => `Unless you say otherwise: ${assumption}`,
    choices: (_question, _mission, t) => [
      {
        label: t('Answer…'),
        icon: 'reply',
        sends: { type: 'reject' },
        input: { title: t('Answer Master'), prompt: t('Your answer') },
      },
      { label: t('Accept Assumption'), icon: 'check', sends: { type: 'approve' } },
    ],
    approve: (_question, { unattended }) => ({
      event: { type: 'question_answered', unattended },
      reply: "Accepted Master's assumption.",
    }),
    reject: (_question, { text }) => ({
      event: { type: 'question_answered', answer: text, unattended: false },
      reply: 'Your answer is recorded.',
    }),
  },

  drafted_amendment: {
    example: { summary: 'Creating a user answers 201, not 200.', diff: '- 200\n+ 201' },
    text: ({ summary, diff }, t) => `${t('Master drafted an amendment: {0}', summary)}\n\n${diff}`,
    block: ({ diff }) => diff,
    howToAnswer: () => 'Amend the plan with `longhaul approve`, or keep it as it is with `longhaul reject "why"`.',
    waitEvents: { begin: 'amendment_drafted', end: ['plan_amended', 'draft_declined'] },
    terminalPrompt: () => 'Amend the plan?',
    choices: (_question, _mission, t) => [
      { label: t('Amend Plan'), icon: 'check', terminalLabel: 'yes', sends: { type: 'approve' } },
      {
        label: t('Decline…'),
        icon: 'close',
        terminalLabel: 'no',
        sends: { type: 'reject' },
        input: { title: t('Decline the Amendment'), prompt: t('Why?'), fallback: t('Keep the plan.') },
      },
    ],
    reject: (_question, { text }) => ({
      event: { type: 'draft_declined', text },
      reply: 'The plan stays as it was approved, and Development is told.',
    }),
  },

  amendment: {
    example: { files: ['goal.md'], changes: ['rewords the goal'], problems: [], digest: '1' },
    text: (question, t) => describeAmendment(question, t),
    howToAnswer: () =>
      'Apply the edit to the plan\'s files with `longhaul amend`, or decline it with `longhaul reject "why"`.',
    findOpen: ({ planning: { amendment } }) => amendment && { kind: 'amendment', ...amendment },
    isRaisedByEdit: true,
    choices: ({ problems }, _mission, t) => {
      const amend: Choice = { label: t('Amend Plan'), icon: 'check', sends: { type: 'approve' } };
      const decline: Choice = {
        label: t('Decline…'),
        icon: 'close',
        sends: { type: 'reject' },
        input: { title: t('Decline the Edit'), prompt: t('Why?'), fallback: t('Keep the plan.') },
      };
      return problems.length > 0 ? [decline] : [amend, decline];
    },
    reject: (_question, { text }) => ({
      event: { type: 'amendment_declined', text },
      reply: 'The plan stays as it was approved. The edit is kept beside it.',
    }),
  },
} satisfies QuestionKinds<PlanningQuestion>;

/** Returns the files in which the owner can edit the plan, relative to the repository. */
export function editablePlanFiles({ id }: Mission): string[] {
  return [...Object.values(PLAN_FILES).map((name) => missionFile(id, name)), AGENT_FOLDER.services];
}

export function describeAmendment({ files, changes, problems }: Amendment, t = english): string {
  const edited = files.join(t(' and '));
  return problems.length > 0
    ? t(
        'The edit to {0} has a mistake, and cannot be applied until it is fixed. {1}',
        edited,
        someOf(problems, 5, ' ', t),
      )
    : t('The edit to {0} has no effect until you amend the plan with it. It {1}.', edited, changes.join('; '));
}

/** True if the agents' commands would run with no sandbox, and without the owner being asked first. */
export function isUnguarded({ runner, options }: Mission): boolean {
  return runner?.sandbox === null && !options.askCommands;
}

function approveWithAskCommands(t: Translate): Choice {
  const sends = { type: 'approve', options: { askCommands: true } } as const;
  return { label: t('Approve and Ask Before Commands'), icon: 'shield', sends };
}

function approveWithMaxCost(t: Translate): Choice {
  return {
    label: t('Approve with Another Cost Cap…'),
    icon: 'credit-card',
    terminalLabel: 'cap the cost differently',
    sends: { type: 'approve' },
    asksMaxCost: true,
  };
}
