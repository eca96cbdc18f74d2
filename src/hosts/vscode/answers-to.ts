import * as vscode from 'vscode';
import { mcpTerms } from '../../addons/mcp/view';
import { describeQuestion, questionOf } from '../../app/questions';
import { COMMAND } from '../../core/editor-command-ids';
import type { Mission } from '../../core/mission';
import type { Question } from '../../core/question';
import { breachesOf } from '../../features/scope/vscode/breaches';
import type { Action, Asked } from './actions';
import { plain } from './plain-text';

const NO_SANDBOX = vscode.l10n.t('There is no sandbox here, so commands will run with all your rights.');

/** The open question in words, also while the mission is paused or goes on provisionally. */
export function questionText(mission: Mission): string {
  const question = questionOf(mission);
  if (!question) return '';
  const terms =
    question.kind === 'plan' ? [...(isUnguarded(mission) ? [NO_SANDBOX] : []), ...serverCosts(mission)] : [];
  return [describeQuestion(question, vscode.l10n.t), ...terms].join(' ');
}

/** The most useful first: a notification has room for three. */
export function answersTo(mission: Mission): Action[] {
  const question = questionOf(mission);
  return question ? answersOf(mission, question) : [];
}

function answersOf(mission: Mission, question: Question): Action[] {
  const asked: Asked = { mission: mission.id, question: question.seq };
  const action = (title: string, icon: string, command: string, ...args: unknown[]): Action => ({
    title,
    icon,
    command,
    args,
  });
  const yes = (title: string, icon = 'check', more = {}): Action =>
    action(title, icon, COMMAND.approve, { ...asked, ...more });
  const no = (title: string, icon = 'close'): Action => action(title, icon, COMMAND.reject, asked);
  switch (question.kind) {
    case 'plan':
      return [
        action(vscode.l10n.t('Read Plan'), 'book', COMMAND.openPlan),
        yes(vscode.l10n.t('Approve Plan')),
        ...(isUnguarded(mission)
          ? [yes(vscode.l10n.t('Approve and Ask Before Commands'), 'shield', { options: { askCommands: true } })]
          : []),
        no(vscode.l10n.t('Send Back…'), 'reply'),
        action(vscode.l10n.t('Edit Plan…'), 'edit', COMMAND.editPlan),
        yes(vscode.l10n.t('Approve and Review Later'), 'run-all', { options: { provisional: true } }),
      ];
    case 'clarification':
      return [no(vscode.l10n.t('Answer…'), 'reply'), yes(vscode.l10n.t('Accept Assumption'))];
    case 'review': {
      const slice = { mission: mission.id, slice: question.slice };
      const isRevision = (mission.review.calibration?.slices.length ?? 0) > 1;
      return [
        action(vscode.l10n.t('Review Slice'), 'diff-multiple', COMMAND.reviewSlice, slice),
        action(vscode.l10n.t('Approve Slice'), 'check', COMMAND.approveSlice, slice),
        action(vscode.l10n.t('Request Changes…'), 'reply', COMMAND.requestChanges, slice),
        action(vscode.l10n.t('Reject Slice…'), 'thumbsdown', COMMAND.rejectSlice, slice),
        ...(isRevision
          ? [action(vscode.l10n.t('Review with All Revisions'), 'unfold', COMMAND.reviewWholeSlice, slice)]
          : []),
      ];
    }
    case 'exception': {
      const patch = breachesOf(mission).findLast(({ patch, path }) => patch && question.paths.includes(path))?.patch;
      const show = patch ? [action(vscode.l10n.t('Show Attempt'), 'diff', COMMAND.openDetail, patch)] : [];
      return [...show, yes(vscode.l10n.t('Allow')), no(vscode.l10n.t('Refuse…'))];
    }
    case 'command': {
      const always = vscode.l10n.t('Always Allow {0}', plain(question.prefixes.join(', '), 40)).trim();
      return [
        yes(vscode.l10n.t('Run'), 'play'),
        yes(always, 'check-all', { always: true }),
        no(vscode.l10n.t('Refuse…')),
      ];
    }
    case 'strays': {
      const strays = { mission: mission.id, paths: question.paths };
      return [
        action(vscode.l10n.t('Show Changes'), 'diff-multiple', COMMAND.showStrays, strays),
        yes(vscode.l10n.t('Keep')),
        action(vscode.l10n.t('Revert'), 'discard', COMMAND.revertStrays, strays),
      ];
    }
    case 'objections':
      return [
        action(vscode.l10n.t('Show Problems'), 'warning', 'workbench.actions.view.problems'),
        yes(vscode.l10n.t('Accept')),
        no(vscode.l10n.t('Send Back…'), 'reply'),
      ];
    case 'reversal':
      return [yes(vscode.l10n.t('Keep the Later Demand')), no(vscode.l10n.t('Dismiss It…'))];
    case 'amendment':
      return [
        ...(question.problems.length > 0 ? [] : [yes(vscode.l10n.t('Amend Plan'))]),
        no(vscode.l10n.t('Decline…')),
      ];
  }
}

/** A plan can be approved unread, so the question itself names them. */
function serverCosts(mission: Mission): string[] {
  const terms = mcpTerms(mission);
  return terms.length > 0 ? [`MCP: ${terms.map((term) => term.replace(/\.?$/, '.')).join(' ')}`] : [];
}

function isUnguarded({ runner, options }: Mission): boolean {
  return runner?.sandbox === null && !options.askCommands;
}
