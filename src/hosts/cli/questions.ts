import { join, relative } from 'node:path';
import type { CommandOf } from '../../app/commands';
import { isLeftToYes } from '../../app/questions';
import { missionFile } from '../../core/agent-folder';
import { describeFinding, openFindings } from '../../core/findings';
import type { Mission } from '../../core/mission';
import type { Question } from '../../core/question';
import { findSlice, moveOf } from '../../core/slices';
import { describeFailure } from '../../core/validation';
import type { Session } from '../../engine/session';
import { lineComment } from '../../features/delivery/cli/slices';
import { planText } from '../../features/planning/cli/plan-text';
import type { LineComment } from '../../features/review/schema/review';
import { messageOf } from '../../lib/user-error';
import { outOfScopeChangesOf } from '../client/diffs';
import { handleCommand } from '../runner/handle-command';
import { paintedPatch, tell } from './output';
import { dropTypedInput, prompt } from './prompt';

/** What the person chose. Undefined puts the question again. */
type Answer = Promise<CommandOf<'approve' | 'reject' | 'review' | 'revert' | 'pause'> | undefined>;

/** An amendment holds nothing up, so nobody is stopped to answer it. */
type Holding = Exclude<Question, { kind: 'amendment' }>;

/** Puts each of the mission's questions to the person at the terminal, unless it is answered elsewhere first, or `ending` comes. */
export function askQuestions(session: Session, ending: AbortSignal): void {
  let asking: { seq: number; withdraw: AbortController } | undefined;
  session.subscribe(() => {
    const { mission } = session;
    const { halt, question } = mission;
    const open =
      halt || !question || question.kind === 'amendment' || isLeftToYes(mission, question) ? undefined : question;
    if (open?.seq === asking?.seq) return;
    asking?.withdraw.abort();
    asking = open && { seq: open.seq, withdraw: new AbortController() };
    if (open && asking) void settleQuestion(session, open, AbortSignal.any([asking.withdraw.signal, ending]));
  });
}

async function settleQuestion(session: Session, question: Holding, signal: AbortSignal): Promise<void> {
  const tellError = (error: unknown): void => tell(messageOf(error));
  await session.files.flush();
  await show(session, question).catch(tellError);
  if (!signal.aborted) await dropTypedInput();
  while (!signal.aborted) {
    const command = await ask(session.mission, question, signal);
    if (!command || signal.aborted) continue;
    // A plan file that was saved with a mistake is named, and the question is put again.
    const answer = command.type === 'pause' ? command : { ...command, question: question.seq };
    await handleCommand(session, answer).then(
      ({ warnings }) => warnings?.forEach(tell),
      (error: unknown) => {
        tellError(error);
        if (command.type === 'reject' || command.type === 'review')
          tell('Nothing was sent. The Up key brings back what you typed.');
      },
    );
  }
}

async function show({ mission, provider }: Session, question: Holding): Promise<void> {
  const showPatch = (patch: string): void => void process.stderr.write(`\n${paintedPatch(patch)}\n`);
  switch (question.kind) {
    case 'plan': {
      const path = join(provider.repository.root, missionFile(mission.id, ''));
      const folder = provider.link ? `${path} on ${provider.link.name}` : relative(process.cwd(), path);
      return tell(`\n${planText(mission)}\n\nYou can edit the plan in ${folder} before you approve.`);
    }
    case 'clarification':
      return tell(`Unless you say otherwise: ${question.assumption}`);
    case 'review':
      showPatch(
        (await provider.patch(mission.id, moveOf(findSlice(mission, question.slice)))) || 'It changed no file.',
      );
      for (const finding of openFindings(mission)) tell(`Acceptance: ${describeFinding(finding)}`);
      return tell('Later slices follow the pattern of this one. You can edit its files before you answer.');
    case 'strays':
      return showPatch(await provider.patchToDisk(mission.id, outOfScopeChangesOf({ mission }), mission.place));
    case 'command':
      return tell(`\n${question.command}\n`);
    case 'objections':
      return tell(
        `\n${question.failures.map(describeFailure).join('\n')}\n\nDevelopment said: ${mission.slices.at(-1)?.handoff?.summary}`,
      );
    case 'reversal':
      return tell(`\nFirst: ${question.earlier.text}\nThen: ${question.later.text}`);
    case 'exception':
      return tell(`\n${question.text}\n\nIt would change: ${question.paths.join(', ')}`);
  }
}

function ask(mission: Mission, question: Holding, signal: AbortSignal): Answer {
  const yes = (): Answer => Promise.resolve({ type: 'approve' });
  const no = (why: string, fallback?: string) => async (): Answer => {
    const typed = await prompt(why, signal);
    const text = typed === '' ? fallback : typed;
    return text ? { type: 'reject', text } : undefined;
  };
  const choose = (text: string, choices: Record<string, () => Answer>): Answer => chosen(text, choices, signal);
  switch (question.kind) {
    case 'plan':
      return choose('Approve the plan? [y]es, [g]o on without waiting for my review of the first slice, [n]o', {
        yes: () => approvePlan(mission, false, signal),
        go: () => approvePlan(mission, true, signal),
        no: no('What should change? '),
      });
    case 'clarification':
      return askForAnswer(signal);
    case 'review':
      return choose(`Approve ${question.slice}? [y]es, [c]hanges needed, [r]eject and rewind`, {
        yes,
        changes: () => askForComments('revise', signal),
        reject: () => askForComments('reject', signal),
      });
    case 'exception':
      return choose('Make the exception? [y]es, [n]o', { yes, no: no('Why not? ', 'Keep to the scope.') });
    case 'objections':
      return choose('Accept these? [y]es, [n]o', { yes, no: no('Why not? ', 'Mend them.') });
    case 'reversal':
      return choose('Does the later demand stand? [y]es, [n]o', {
        yes,
        no: no('What do you want? ', 'Keep to the first.'),
      });
    case 'strays':
      return choose('[k]eep these changes, [r]evert them', {
        keep: yes,
        revert: () => Promise.resolve({ type: 'revert', paths: question.paths }),
      });
    case 'command':
      return choose(`Run it? [y]es, [a]lways allow ${question.prefixes.join(', ') || 'it'}, [n]o`, {
        yes,
        always: () => Promise.resolve({ type: 'approve', always: true }),
        no: no('Why not? ', 'Find another way.'),
      });
  }
}

/** A choice is typed as its word or its first letter. Every question can be left for later. */
async function chosen(text: string, choices: Record<string, () => Answer>, signal: AbortSignal): Answer {
  const typed = (await prompt(`${text}, [l]ater: `, signal))?.toLowerCase() ?? 'later';
  const word = [...Object.keys(choices), 'later'].find((each) => typed === each || typed === each[0]);
  return word === 'later' ? { type: 'pause' } : choices[word ?? '']?.();
}

async function approvePlan({ runner, options }: Mission, provisional: boolean, signal: AbortSignal): Answer {
  const offer = 'There is no sandbox. Ask you before each command outside the safe list? [y/N] ';
  const typed = runner?.sandbox || options.askCommands ? 'no' : await prompt(offer, signal);
  if (typed === undefined) return undefined;
  return {
    type: 'approve',
    options: { ...(provisional && { provisional }), ...(/^y/i.test(typed) && { askCommands: true }) },
  };
}

async function askForAnswer(signal: AbortSignal): Answer {
  const text = await prompt('Your answer, or Enter to agree: ', signal);
  if (text === undefined) return { type: 'pause' };
  return text ? { type: 'reject', text } : { type: 'approve' };
}

async function askForComments(ruling: 'revise' | 'reject', signal: AbortSignal): Answer {
  tell('One comment a line, as "src/cart.js:12 your words" or in words alone. An empty line sends them.');
  const [words, comments]: [string[], LineComment[]] = [[], []];
  for (let typed = await prompt('> ', signal); typed !== ''; typed = await prompt('> ', signal)) {
    if (typed === undefined) return undefined;
    // In pasted text, a comment goes on until the next one that names a line.
    for (const remark of typed.split(/\n(?=\S+:\d)/)) {
      const onLine = /^\S+:\d/.test(remark) ? lineComment(remark) : undefined;
      if (onLine) comments.push(onLine);
      else words.push(remark);
    }
  }
  return { type: 'review', ruling, text: words.join('\n'), comments };
}
