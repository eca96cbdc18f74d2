import { someOf } from '../../../lib/text';
import { decision } from './authority';
import { type Decision, Steering } from '../schema/events';
import { isGone, type Scene } from './router-input';
import { isOwnWords } from '../schema/settings';
import { isSilent, type Taken, type Task } from '../schema/state';

/** Mentions may stand in front. Only a refusal has more to say, so "stop using tabs" is no command. */
const COMMAND =
  /^(?:(?:<@\w+>|@[\w[\]-]+|longhaul)[\s,:，：]+){0,3}\/?(approve|pause|resume|stop|reject|answer)(?:\s+(task-\d+))?(?:[.!。！]?$|[\s:,，：]+(.+)$)/is;

/** Reads an allowed person's whole message as a command. No model has a part in it, and nobody else's text is looked at. */
export function steeringIn(scene: Scene, trigger: Taken): Decision | undefined {
  const { router, settings } = scene;
  if (!['message', 'comment'].includes(trigger.kind) || !isOwnWords(settings, trigger)) return undefined;
  // "@colleague approve" is said to them.
  if (!trigger.addressed && /^\s*<?@/.test(trigger.text)) return undefined;
  const [, word, name, text] = COMMAND.exec(trigger.text.trim()) ?? [];
  const { data: type } = Steering.shape.type.safeParse(word?.toLowerCase().replace('answer', 'reject'));
  if (!type || (text !== undefined && type !== 'reject')) return undefined;

  const named = name === undefined ? undefined : router.tasks.get(name.toLowerCase());
  const here = (router.threads.get(trigger.thread)?.tasks ?? []).filter((task) => !isSilent(task));
  const refused = (why: string): Decision => ({
    ...decision(scene, trigger, 'rules', { type: 'answer' }, why),
    reply: why,
  });
  if (name !== undefined && !named) return refused(`There is no ${name}.`);
  const [task, ...others] = (named ? [named] : here).filter((each) => takes(scene, each, type, trigger));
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
    scene,
    trigger,
    'rules',
    { type: 'steer', task: task.id, steering },
    `An allowed person said ${type}.`,
  );
}

function takes(scene: Scene, task: Task, type: Steering['type'], trigger: Taken): boolean {
  if (isGone(scene, task)) return false;
  const sight = scene.sights.get(task.id);
  switch (type) {
    case 'approve':
    case 'reject': {
      // An answer counts only for a question that had been asked when it came.
      const { question, seq = Infinity } = task.report ?? {};
      return question !== undefined && question === sight?.question && seq < trigger.seq;
    }
    case 'resume':
      return (
        sight !== undefined &&
        (['paused', 'blocked', 'stopped'].includes(sight.status) || !sight.hasRunner) &&
        sight.status !== 'done'
      );
    case 'pause':
      return sight !== undefined && ['planning', 'running', 'waiting'].includes(sight.status);
    case 'stop':
      return !sight || !['done', 'stopped'].includes(sight.status);
  }
}
