import type { Mission } from '../domain/mission';
import type { Question } from '../domain/question-kinds';
import { describeQuestion, questionOf } from '../domain/question';
import { mcpTerms } from '../formats/record/mcp-lines';
import { type Action, type Asked, COMMAND } from './actions';
import { breachesOf } from './fence/breaches';
import { plain } from './plain-text';

const NO_SANDBOX = 'There is no sandbox here, so commands will run with all your rights.';

/** The open question in words, also while the mission is paused or goes on provisionally. */
export function questionText(mission: Mission): string {
  const question = questionOf(mission);
  if (!question) return '';
  const terms = question.kind === 'plan' ? [...(isUnguarded(mission) ? [NO_SANDBOX] : []), ...serverCosts(mission)] : [];
  return [describeQuestion(question), ...terms].join(' ');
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
        action('Read Plan', 'book', COMMAND.openPlan),
        yes('Approve Plan'),
        ...(isUnguarded(mission)
          ? [yes('Approve and Ask Before Commands', 'shield', { options: { askCommands: true } })]
          : []),
        no('Send Back…', 'reply'),
        action('Edit Plan…', 'edit', COMMAND.editPlan),
        yes('Approve and Review Later', 'run-all', { options: { provisional: true } }),
      ];
    case 'clarification':
      return [no('Answer…', 'reply'), yes('Accept Assumption')];
    case 'review': {
      const slice = { mission: mission.id, slice: question.slice };
      const isRevision = (mission.calibration?.slices.length ?? 0) > 1;
      return [
        action('Review Slice', 'diff-multiple', COMMAND.reviewSlice, slice),
        action('Approve Slice', 'check', COMMAND.approveSlice, slice),
        action('Request Changes…', 'reply', COMMAND.requestChanges, slice),
        action('Reject Slice…', 'thumbsdown', COMMAND.rejectSlice, slice),
        ...(isRevision ? [action('Review with All Revisions', 'unfold', COMMAND.reviewWholeSlice, slice)] : []),
      ];
    }
    case 'exception': {
      const patch = breachesOf(mission).findLast(({ patch, path }) => patch && question.paths.includes(path))?.patch;
      const show = patch ? [action('Show Attempt', 'diff', COMMAND.openDetail, patch)] : [];
      return [...show, yes('Allow'), no('Refuse…')];
    }
    case 'command': {
      const always = `Always Allow ${plain(question.prefixes.join(', '), 40)}`.trim();
      return [yes('Run', 'play'), yes(always, 'check-all', { always: true }), no('Refuse…')];
    }
    case 'strays': {
      const strays = { mission: mission.id, paths: question.paths };
      return [
        action('Show Changes', 'diff-multiple', COMMAND.showStrays, strays),
        yes('Keep'),
        action('Revert', 'discard', COMMAND.revertStrays, strays),
      ];
    }
    case 'objections':
      return [
        action('Show Problems', 'warning', 'workbench.actions.view.problems'),
        yes('Accept'),
        no('Send Back…', 'reply'),
      ];
    case 'reversal':
      return [yes('Keep the Later Demand'), no('Dismiss It…')];
    case 'amendment':
      return [...(question.problems.length > 0 ? [] : [yes('Amend Plan')]), no('Decline…')];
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
