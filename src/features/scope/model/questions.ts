import { ROLE_NAMES } from '../../../core/conversation';
import { COMMAND } from '../../../core/editor-command-ids';
import type { Mission } from '../../../core/mission';
import type { Choice, QuestionKinds } from '../../../core/question-kind';
import { oneLine, someOf, type Translate } from '../../../lib/text';
import type { ScopeQuestion } from '../schema/questions';

export const SCOPE_QUESTIONS = {
  exception: {
    example: { paths: ['package.json'], text: 'It needs a new script.' },
    text: ({ paths, text }, t) =>
      t('Development asks to change {0}, which the scope does not allow: {1}', someOf(paths, 20, ', ', t), text),
    howToAnswer: () => 'Make the exception with `longhaul approve`, or refuse it with `longhaul reject "why"`.',
    waitEvents: { begin: 'exception_requested', end: ['scope_changed', 'exception_refused'] },
    terminalDetails: ({ paths, text }) => `\n${text}\n\nIt would change: ${paths.join(', ')}`,
    terminalPrompt: () => 'Make the exception?',
    choices: ({ paths }, mission, t) => [
      ...showAttempt(mission, paths, t),
      { label: t('Allow'), icon: 'check', terminalLabel: 'yes', sends: { type: 'approve' } },
      refuse(t('Keep to the scope.'), t),
    ],
    reject: ({ paths }, { text }) => ({
      event: { type: 'exception_refused', paths, text },
      reply: 'Refused. Development is told why.',
    }),
  },

  hosts: {
    example: { hosts: ['downloads.example.com'], text: 'The build fetches its compiler there.' },
    text: ({ hosts, text }, t) =>
      t('Development asks to reach {0}, which the sandbox refuses: {1}', hosts.join(', '), text),
    howToAnswer: () => 'Allow that with `longhaul approve`, or refuse it with `longhaul reject "why"`.',
    waitEvents: { begin: 'hosts_requested', end: ['hosts_answered'] },
    terminalDetails: ({ hosts, text }) => `\n${text}\n\nCommands could then send anything to: ${hosts.join(', ')}`,
    terminalPrompt: () => 'Allow it?',
    choices: (_question, _mission, t) => [
      { label: t('Allow'), icon: 'check', terminalLabel: 'yes', sends: { type: 'approve' } },
      refuse(t('Find another way.'), t),
    ],
    approve: ({ hosts }) => ({
      event: { type: 'hosts_answered', hosts },
      reply: 'Allowed, for the rest of the mission.',
    }),
    reject: ({ hosts }, { text }) => ({
      event: { type: 'hosts_answered', hosts, refusal: text },
      reply: 'Refused. Development is told why.',
    }),
  },

  command: {
    example: { by: 'development', command: 'npm install', prefixes: ['npm install'] },
    text: ({ by, command }, t) => t('{0} asks to run: {1}', t(ROLE_NAMES[by]), command),
    howToAnswer: () => 'Answer with `longhaul approve`, `longhaul approve --always` or `longhaul reject "why"`.',
    waitEvents: { begin: 'command_asked', end: ['command_answered'] },
    allowsYes: () => true,
    terminalDetails: ({ command }) => `\n${command}\n`,
    terminalPrompt: () => 'Run it?',
    choices: ({ prefixes }, _mission, t) => [
      { label: t('Run'), icon: 'play', terminalLabel: 'yes', sends: { type: 'approve' } },
      {
        label: t('Always Allow {0}', oneLine(prefixes.join(', '), 40)).trim(),
        icon: 'check-all',
        terminalLabel: `always allow ${prefixes.join(', ') || 'it'}`,
        sends: { type: 'approve', always: true },
      },
      refuse(t('Find another way.'), t),
    ],
    approve: (_question, { always = false, unattended }) => ({
      event: { type: 'command_answered', always, unattended },
      reply: always ? 'Allowed, for the rest of the mission.' : 'Allowed, this once.',
    }),
    reject: (_question, { text }) => ({
      event: { type: 'command_answered', refusal: text, always: false, unattended: false },
      reply: 'Refused. The agent is told why.',
    }),
  },

  strays: {
    example: { paths: ['package.json'] },
    text: ({ paths }, t) =>
      t(
        'The mission cannot finish until you keep or revert these out-of-scope changes: {0}.',
        someOf(paths, 20, ', ', t),
      ),
    howToAnswer: () =>
      'Read them with `longhaul diff --strays`. Keep them with `longhaul approve` or revert them with ' +
      '`longhaul reject "why"`; `longhaul allow PATH` and `longhaul revert PATH` take them one at a time.',
    waitEvents: { begin: 'strays_found', end: ['scope_changed'] },
    choices: ({ paths }, { id }, t) => {
      const args = [{ mission: id, paths }];
      return [
        { label: t('Show Changes'), icon: 'diff-multiple', editor: { command: COMMAND.showStrays, args } },
        { label: t('Keep'), icon: 'check', terminalLabel: 'keep these changes', sends: { type: 'approve' } },
        {
          label: t('Revert'),
          icon: 'discard',
          terminalLabel: 'revert them',
          sends: { type: 'revert', paths },
          editor: { command: COMMAND.revertStrays, args },
        },
      ];
    },
  },
} satisfies QuestionKinds<ScopeQuestion>;

function refuse(fallback: string, t: Translate): Choice {
  const input = { title: t('Refuse'), prompt: t('Why not?'), fallback };
  return { label: t('Refuse…'), icon: 'close', terminalLabel: 'no', sends: { type: 'reject' }, input };
}

/** A button that opens the latest change to one of `paths` that the fence refused or reverted, if there is one. */
function showAttempt({ fence }: Mission, paths: string[], t: Translate): Choice[] {
  const attempt = fence.violations.findLast(
    ({ path, outcome }) => paths.includes(path) && (outcome === 'refused' || outcome === 'undone'),
  );
  if (!attempt) return [];
  const args = [{ kind: 'patch', id: attempt.patch ?? attempt.evidence ?? '', text: attempt.path }];
  return [{ label: t('Show Attempt'), icon: 'diff', editor: { command: COMMAND.openDetail, args } }];
}
