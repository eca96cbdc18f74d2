import { join } from 'node:path';
import type { ToolCallContent } from '@agentclientprotocol/sdk';
import { describeQuestion, kindOf, questionItems, warningsOf } from '../../app/questions';
import { missionFile } from '../../core/agent-folder';
import { describeFinding, openFindings } from '../../core/findings';
import type { Question } from '../../core/question';
import { findSlice, wholeMoveOf } from '../../core/slices';
import { code, diffBlock, inline, inlineList, list, prose, quoted } from '../../lib/write-markdown';
import { planPage } from '../../reports/plan-page';
import { outOfScopeChangesOf } from '../client/diffs';
import type { MissionView } from '../client/mission-view';
import { diffContent, strayContent, textContent } from './diff-content';

/** Everything that the owner needs to answer a question. */
export async function questionContent(view: MissionView, question: Question): Promise<ToolCallContent[]> {
  const { mission } = view;
  const { beyondYes } = kindOf(question);
  const [text, diff = ''] = [describeQuestion(question), kindOf(question).block?.(question)];
  const items = questionItems(question).flatMap(({ number, text, reason, diff }) => [
    `**${number}.** ${inline(text)}`,
    reason && quoted(`Development said: ${reason}`),
    diff && diffBlock(diff),
  ]);
  const blocks = [
    // A command must be read exactly as it would run.
    question.kind === 'command' ? diffBlock(text) : prose(text.slice(0, text.length - diff.length)),
    diff && diffBlock(diff),
    ...(items.length > 0
      ? [...items, 'To accept only some, choose Decide Later and send `/approve --item N`.']
      : [inlineList(warningsOf(mission, question))]),
    beyondYes &&
      `Plain approval leaves the exceptions for you to decide later: ${beyondYes}. ` +
        'To accept them now, approve with its exceptions.',
  ];
  return [textContent(blocks.filter(Boolean).join('\n\n')), ...(await subjectOf(view, question))];
}

/** The plan or the changes that a question is about. */
async function subjectOf(view: MissionView, question: Question): Promise<ToolCallContent[]> {
  const { mission, repository } = view;
  if (question.kind === 'plan') {
    const folder = join(repository.root, missionFile(mission.id, ''));
    return [
      textContent(
        `${planPage(mission)}\nThe plan's files are in ${code(folder)}. To set another cap on cost, send \`/approve --max-cost N\`.`,
      ),
    ];
  }
  if (question.kind === 'strays') return strayContent(view, outOfScopeChangesOf(view));
  if (question.kind !== 'review') return [];
  const slice = findSlice(mission, question.slice);
  const findings = openFindings(mission).map((finding) => inline(`Acceptance: ${describeFinding(finding)}`));
  return [
    textContent([quoted(slice.handoff.summary), list(findings)].filter(Boolean).join('\n\n')),
    ...(await diffContent(view, wholeMoveOf(mission, slice))),
  ];
}
