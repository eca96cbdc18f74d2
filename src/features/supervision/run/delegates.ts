import type { Role } from '../../../core/conversation';
import { type Mission, windowOf } from '../../../core/mission';
import type { Tool } from '../../../engine/agent/tool';
import { resultLimit } from '../../../engine/agent/window';
import { sections } from '../../../engine/prompt-text';
import type { StepContext } from '../../../engine/step-context';
import { UserError } from '../../../lib/user-error';
import { table } from '../../../lib/write-markdown';
import { shortenReport, readReport } from '../model/subagents/delegate-reply';
import type { Report } from '../schema/subagents/events';
import { askToSettle, type Delegation } from '../schema/subagents/state';
import { consult } from './consult';
import { delegateBrief } from './subagent-briefs';
import { DELEGATE } from './subagents';
import { delegate as delegateTool, type DelegateContext } from './tools/delegate';
import type { ReportContext } from './tools/report';

const MAX_CONCURRENT = 4;
const MAX_TABLE_CHARACTERS = 4000;

/** Returns the `delegate` tool bound to its own context, for a role whose tool context lacks `DelegateContext`. */
export function delegateToolFor(context: StepContext, role: Role): Tool<unknown, { task: string }> {
  const delegates = delegateContext(context, role);
  return { ...delegateTool, run: (input, _, signal) => delegateTool.run(input, delegates, signal) };
}

/** Runs a role's delegates, a few at a time. Concurrent calls with the same task share one delegate. */
export function delegateContext(context: StepContext, role: Role): DelegateContext {
  const working = new Map<string, Promise<string>>();
  return {
    async delegate(task, signal) {
      while (working.size >= MAX_CONCURRENT && !working.has(task))
        await Promise.race(working.values()).catch(() => undefined);
      signal.throwIfAborted();
      const result = working.get(task) ?? delegate(context, role, task, signal).finally(() => working.delete(task));
      working.set(task, result);
      return result;
    },
  };
}

async function delegate(context: StepContext, role: Role, task: string, signal: AbortSignal): Promise<string> {
  const { session } = context;
  const { delegates } = session.mission;
  const earlier = delegates.current.find((each) => each.role === role && each.task === task);
  const delegation = { id: earlier?.id ?? `D${delegates.count + 1}`, role, task };
  if (!earlier) session.record({ type: 'task_delegated', ...delegation });
  return describeReport(
    session.mission,
    delegation.id,
    earlier?.report ?? (await research(context, delegation, signal)),
  );
}

async function research(context: StepContext, delegation: Delegation, signal: AbortSignal): Promise<Report> {
  const { session } = context;
  const { id, role, task } = delegation;
  let given: Report | undefined;
  const toolContext: ReportContext = { takeReport: (report) => (given = report) };
  const brief = delegateBrief(session.mission, task);
  const answer = await consult(
    context,
    { spec: DELEGATE, context: toolContext, role, topic: `delegate:${id}`, brief },
    signal,
  );
  const room = Math.min(MAX_TABLE_CHARACTERS, resultLimit(windowOf(session.mission)) / 2);
  const report = shortenReport(given ?? readReport('text' in answer ? answer.text : ''), room);
  if (report.rows.length + report.doubts.length > 0) {
    session.record({ type: 'delegate_reported', ...delegation, report });
    return report;
  }
  const reason = 'failure' in answer ? answer.failure : 'its answer was empty';
  session.record({ type: 'delegate_failed', ...delegation, reason });
  throw new UserError(
    `Delegate ${id} gave no result: ${reason.replace(/\.$/, '')}. Narrow the task, or look yourself.`,
  );
}

function describeReport({ delegates }: Mission, id: string, { rows }: Report): string {
  const doubts = delegates.doubts.filter((doubt) => doubt.id.startsWith(`${id}.`));
  const cells = rows.map(({ subject, finding }) => [subject, finding]);
  return sections(
    rows.length > 0 ? `Delegate ${id} found this, which is in the notes already:` : `Delegate ${id} confirmed nothing.`,
    table(['Subject', 'Finding'], cells),
    doubts.length > 0 && `Its doubts:\n${askToSettle(doubts)}`,
  );
}
