import { someOf } from '../../../lib/text';
import { type Decision, Steering } from '../schema/events';
import { isOwnWords } from '../schema/settings';
import { isSilent, type StoredTrigger, type Task } from '../schema/state';
import { decision } from './authority';
import { isDroppedOrLost, type RouterInput } from './router-input';

/**
 * Matches a command after up to three mentions. Only `reject` and `answer` may have text after them, so "stop using
 * tabs" is not a command.
 */
const COMMAND =
  /^(?:(?:<@\w+>|@[\w[\]-]+|longhaul)[\s,:，：]+){0,3}\/?(approve|pause|resume|stop|reject|answer)(?:\s+(task-\d+))?(?:[.!。！]?$|[\s:,，：]+(.+)$)/is;

/** Parses an allowed person's whole message as a command. No model is involved, and other senders are ignored. */
export function steeringIn(input: RouterInput, trigger: StoredTrigger): Decision | undefined {
  const { router, settings } = input;
  if (!['message', 'comment'].includes(trigger.kind) || !isOwnWords(settings, trigger)) return undefined;
  // "@colleague approve" is addressed to the colleague, not to Longhaul.
  if (!trigger.addressed && /^\s*<?@/.test(trigger.text)) return undefined;
  const [, word, name, text] = COMMAND.exec(trigger.text.trim()) ?? [];
  const { data: type } = Steering.shape.type.safeParse(word?.toLowerCase().replace('answer', 'reject'));
  if (!type || (text !== undefined && type !== 'reject')) return undefined;

  const named = name === undefined ? undefined : router.tasks.get(name.toLowerCase());
  const here = (router.threads.get(trigger.thread)?.tasks ?? []).filter((task) => !isSilent(task));
  const refused = (why: string): Decision => ({
    ...decision(input, trigger, 'rules', { type: 'answer' }, why),
    reply: why,
  });
  if (name !== undefined && !named) return refused(`There is no ${name}.`);
  const [task, ...others] = (named ? [named] : here).filter((each) => canSteer(input, each, type, trigger));
  if (!task) {
    const isCommand = named !== undefined || (here.length > 0 && text === undefined);
    return isCommand ? refused(`There is nothing to ${type}${named ? ` in ${named.id}` : ' here'}.`) : undefined;
  }
  if (others.length > 0) {
    const names = [task, ...others].map(({ id }) => id);
    return refused(`That fits ${someOf(names, 5)}. Name one, as in "${type} ${task.id}".`);
  }
  if (type === 'reject' && text === undefined) return refused(`Say why, as in "reject ${task.id} keep the old names".`);
  const steering = { type, text, question: task.report?.question };
  return decision(
    input,
    trigger,
    'rules',
    { type: 'steer', task: task.id, steering },
    `An allowed person said ${type}.`,
  );
}

function canSteer(input: RouterInput, task: Task, type: Steering['type'], trigger: StoredTrigger): boolean {
  if (isDroppedOrLost(input, task)) return false;
  const summary = input.summaries.get(task.id);
  switch (type) {
    case 'approve':
    case 'reject': {
      // An answer counts only if it arrived after the question was posted.
      const { question, seq = Infinity } = task.report ?? {};
      return question !== undefined && question === summary?.question && seq < trigger.seq;
    }
    case 'resume':
      return (
        summary !== undefined &&
        (['paused', 'blocked', 'stopped'].includes(summary.status) || !summary.hasRunner) &&
        summary.status !== 'done'
      );
    case 'pause':
      return summary !== undefined && ['planning', 'running', 'waiting'].includes(summary.status);
    case 'stop':
      return !summary || !['done', 'stopped'].includes(summary.status);
  }
}
