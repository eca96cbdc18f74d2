import * as z from 'zod';
import { describeFailure } from '../../../core/evidence';
import { featureById, type Mission, sliceById } from '../../../core/mission';
import { toolFor } from '../../../engine/agent/tool';
import { bullets, sections } from '../../../engine/prompt-text';
import { excerpt, oneLine, someOf } from '../../../lib/text';
import type { SubagentSpec } from '../../supervision/run/subagents';
import { checkOf } from '../model/rule-files';
import { adviceOf, type Check, type Entry, entryOf, type Pitfall, titleOf } from '../schema/pitfall';
import type { Lesson } from '../schema/state';
import prompt from './lesson.md';

export interface LessonContext {
  learn(lesson: { entry: Entry; check?: Check; repeats?: string }): void;
}

const part = z.string().transform((text) => oneLine(text, 600));
const needed = part.refine(Boolean, 'must not be empty');
const short = z.string().max(500).optional();

const lesson = toolFor<LessonContext>()({
  name: 'lesson',
  description: 'Record the lesson.',
  input: z.object({
    symptom: needed,
    cause: needed.describe('The root cause'),
    attempts: part.optional().describe('Wrong attempts'),
    fix: needed,
    caution: needed.describe('What to do next time'),
    paths: z.array(z.string().max(200)).default([]).describe('Files or globs where it matters'),
    command: short.describe('The command concerned'),
    repeats: short,
    checkPattern: short.describe('No added line may match it'),
    checkCommand: short.describe('It must pass at each handoff'),
  }),
  run({ repeats, checkPattern: pattern, checkCommand: command, ...parts }, context) {
    const paths = parts.paths
      .map((path) => oneLine(path))
      .filter(Boolean)
      .slice(0, 8);
    context.learn({ entry: entryOf({ ...parts, paths }), check: checkOf({ pattern, command, paths }), repeats });
    return { finished: 'Recorded.' };
  },
});

export const LESSON: SubagentSpec<LessonContext> = { prompt, maxReads: 0, finish: lesson };

/**
 * Writes Master's brief for a lesson. `output` is from the first failed run, `diff` goes from the mistake to the fix,
 * and `known` lists existing pitfalls that the lesson might repeat.
 */
export function lessonBrief(
  mission: Mission,
  { slice: id, failures, runs }: Lesson,
  { output, diff, known }: { output: string; diff: string; known: Pitfall[] },
): string {
  const slice = sliceById(mission, id);
  const cut = (text: string, max: number): string => excerpt(text.trim(), max, () => '[…]');
  const failed = [...new Set(failures.map((failure) => oneLine(describeFailure({ ...failure, evidence: [] }), 250)))];
  const commands = slice.commands
    .slice(-6)
    .map(({ command, exitCode }) => `${oneLine(command, 100)} (exit ${exitCode})`);
  const titled = (title: string, text: string): string => text && `${title}:\n${text}`;
  return sections(
    `Goal: ${oneLine(mission.plan.goal.title, 150)}\nAssignment: ${oneLine(featureById(mission, slice.feature).description, 250)}`,
    titled('What failed', someOf(failed, 3, '\n') || `${oneLine(runs[0]?.command ?? '', 200)}, ${runs.length} times`),
    titled('Its output', cut(output, 1000)),
    titled('Refused handoffs', bullets(slice.refusals.map(({ summary }) => oneLine(summary, 150)))),
    titled('The last commands', bullets(commands)),
    titled('The change that cleared it', cut(diff, 1800)),
    titled('The accepted handoff', oneLine(slice.handoff?.summary ?? '', 400)),
    titled('Known pitfalls', bullets(known.map((each) => `${each.id}: ${titleOf(each, 80)}. ${adviceOf(each, 120)}`))),
  );
}
