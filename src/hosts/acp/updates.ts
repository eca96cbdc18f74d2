import type { PlanEntry, SessionUpdate } from '@agentclientprotocol/sdk';
import { describeEvent } from '../../app/describe-event';
import { describeQuestion, questionForOwner } from '../../app/questions';
import { statusOf } from '../../app/status';
import { missionFile } from '../../core/agent-folder';
import { ROLE_NAMES, type Usage } from '../../core/conversation';
import type { Event } from '../../core/events';
import { describeProgress, describeSpending } from '../../core/figures';
import { featuresOf, type Mission, openSlice, windowOf } from '../../core/mission';
import { oneLine } from '../../lib/text';
import { code, inline, prose } from '../../lib/write-markdown';
import { reportBody } from '../../reports/report/page';
import { nextMove } from '../../reports/status-pages';
import type { MissionView } from '../client/mission-view';
import { diffContent, textContent } from './diff-content';
import { typedAnswerOf } from './question-options';

const MAX_LINE = 600;

export function message(markdown: string): SessionUpdate {
  return { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: `${markdown}\n\n` } };
}

/** A replay has the owner's words as theirs, which the client already shows for a live turn, and no single tool calls. */
export async function updatesOf(view: MissionView, event: Event, isReplay: boolean): Promise<SessionUpdate[]> {
  const said = isReplay ? ownersWords(event) : undefined;
  if (said !== undefined) return [{ sessionUpdate: 'user_message_chunk', content: { type: 'text', text: said } }];
  if (event.type === 'tool_called') {
    const text = `${ROLE_NAMES[event.role]}: ${code(oneLine(`${event.tool} ${event.subject}`, 200))}\n\n`;
    return isReplay ? [] : [{ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text } }];
  }
  if (event.type === 'slice_started') {
    const [toolCallId, title] = [`${view.mission.id} ${event.id}`, inline(`${event.id}: ${event.feature}`)];
    return [{ sessionUpdate: 'tool_call', toolCallId, title, kind: 'edit', status: 'in_progress' }];
  }
  if (event.type === 'slice_finished') {
    const { slice, outcome, summary, snapshot, changes } = event;
    const from = view.mission.slices.findLast(({ id }) => id === slice)?.before ?? snapshot;
    const diffs = await diffContent(view, { from, to: snapshot, paths: changes.map(({ path }) => path) });
    const [toolCallId, content] = [`${view.mission.id} ${slice}`, [textContent(prose(summary)), ...diffs]];
    return [
      { sessionUpdate: 'tool_call_update', toolCallId, content, status: outcome === 'done' ? 'completed' : 'failed' },
    ];
  }
  const line = describeEvent(event);
  return line ? [message(`**${inline(line.who)}** ${inline(line.text, MAX_LINE)}`)] : [];
}

function ownersWords(event: Event): string | undefined {
  if (event.type === 'mission_started') return event.plan.goal.text;
  if (event.type === 'message_sent') return event.text;
  if (event.type === 'plan_rejected') return event.comment;
  return event.type === 'question_answered' ? event.answer : undefined;
}

/** The updates that each replace an earlier one: the title, the plan and the usage. `usage` covers the whole session. */
export function stateUpdates(mission: Mission, { cost }: Usage): SessionUpdate[] {
  const entries = featuresOf(mission).flatMap(({ id, description, status }): PlanEntry[] => {
    if (status === 'cancelled') return [];
    const isUnderWay = openSlice(mission)?.feature === id;
    const content = inline(`${id}: ${description}`, 200);
    return [{ content, priority: 'medium', status: isUnderWay ? 'in_progress' : status }];
  });
  const open = mission.conversations.filter(({ isSubagent, tokens }) => !isSubagent && tokens > 0);
  const used = (open.findLast(({ role }) => role === 'development') ?? open.at(-1))?.tokens ?? 0;
  return [
    { sessionUpdate: 'session_info_update', title: mission.plan.goal.title },
    { sessionUpdate: 'plan', entries },
    {
      sessionUpdate: 'usage_update',
      used: Math.round(used),
      size: windowOf(mission),
      ...(cost !== undefined && { cost: { amount: cost, currency: 'USD' } }),
    },
  ];
}

/** Says where a mission that no longer advances stands, and what the owner can do. For one that is done, it is the report. */
export function outcomeOf(mission: Mission): string {
  const figures = `${describeProgress(mission)}. Spent ${describeSpending(mission)}.`;
  const { status, reason = '' } = statusOf(mission);
  const blocks = mission.proof
    ? [
        reportBody(mission).trimEnd(),
        `${figures} The evidence is in ${code(missionFile(mission.id, 'REPORT.md'))}.`,
        questionAdvice(mission) ?? nextMove(mission),
        'Your next prompt starts a follow-up.',
      ]
    : status === 'waiting'
      ? ['**Not done: waiting for you.**', figures, questionAdvice(mission)]
      : [
          mission.halt ? `**Not done: ${status}.** ${inline(reason)}` : '**Not done: interrupted.**',
          figures,
          questionAdvice(mission),
          adviceFor(mission),
        ];
  return blocks.filter(Boolean).join('\n\n');
}

function questionAdvice(mission: Mission): string | undefined {
  const question = questionForOwner(mission);
  if (!question) return undefined;
  const other = mission.question && typedAnswerOf(mission, question) ? 'type your answer' : '`/reject WHY`';
  return `${inline(describeQuestion(question), MAX_LINE)} Send \`/approve\`, or ${other}. \`/resume\` shows the question again.`;
}

function adviceFor({ halt }: Mission): string {
  if (halt?.status === 'stopped') return '`/resume` carries on. Any other prompt starts a new mission.';
  return halt?.status === 'paused' && halt.cause === 'budget'
    ? 'Send `/resume` with that option and a higher limit.'
    : 'Send `/resume` to carry on, or a message for the agents, which also resumes the mission.';
}
