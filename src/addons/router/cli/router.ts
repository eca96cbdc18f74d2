import { Option } from 'commander';
import { repositoryHere } from '../../../hosts/cli/environment';
import { EXIT, print, printJson } from '../../../hosts/cli/output';
import { command, exits, type Json, program, subcommand } from '../../../hosts/cli/program';
import { withRunOptions } from '../../../hosts/cli/run-options';
import { MissionView } from '../../../hosts/client/mission-view';
import { plural } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { summarizeMission } from '../client/mission-summary';
import { RouterView } from '../client/router-view';
import {
  describeDecision,
  describeFound,
  type Found,
  lookUp,
  taskLine,
  tasksLike,
  triggerLine,
} from '../model/look-up';
import { type MissionSummary, spentToday, taskStatusOf } from '../model/router-input';
import type { StoredTrigger, Task } from '../schema/state';
import { inbox, inboxFromInput } from './inbox';
import { serve, serveDetached } from './serve';

const SHOWN = 15;

type MissionSummaries = ReadonlyMap<string, MissionSummary>;

export function addRouterCommands(): void {
  withRunOptions(
    subcommand({
      usage: 'serve',
      description: 'start missions from events; the options are for each mission',
      group: 'Start missions from events',
      examples: ['--yes --detach', '--stop'],
    }),
  )
    .option('--stop', 'end the router; its missions go on')
    .action(exits(serve));
  command({
    usage: 'inbox [text]',
    description: 'write to the router, or show its replies',
    group: 'Start missions from events',
    examples: ['"Totals must be in cents" --follow', '--to task-1 "Keep the old export names"'],
  })
    .option('--to <id>', 'in the thread of this message or task, such as T3 or task-1')
    .option('-f, --follow', 'keep printing replies until the router exits')
    .action(exits(inbox));
  command({
    usage: 'router [id]',
    description: "show the router's tasks and decisions, or one trigger, thread or task",
    group: 'Start missions from events',
    examples: ['T12', 'task-1 --json'],
  }).action(exits(show));
  command({
    usage: 'pr [id]',
    description: "push a finished mission's branch, and open a GitHub pull request with its report",
    group: 'Review its work',
    after: 'push',
    examples: ['--base release', '--remote fork --repo acme/shop'],
  })
    .option('--base <branch>', 'the branch to merge into; by default the one that the commits were made from')
    .option('--remote <name>', 'where to push; by default origin')
    .option('--repo <owner/name>', "where to open it; by default the remote's repository")
    .addOption(new Option('--variables-on-stdin').hideHelp())
    // Its HTTP client is large, and no other command needs it.
    .action(
      exits(async (id: string | undefined, flags: Json) =>
        (await import('./pull-request')).createPullRequest(id, flags),
      ),
    );
  program.command('serve-detached', { hidden: true }).action(exits(serveDetached));
  program.command('inbox-store', { hidden: true }).action(exits(inboxFromInput));
}

async function show(id: string | undefined, { json }: Json): Promise<number> {
  const view = await RouterView.open(await repositoryHere());
  const tasks = [...view.router.tasks.values()];
  if (id === undefined) {
    const summaries = await summariesOf(view, tasks);
    if (json) printJson(overview(view, summaries));
    else print(overviewText(view, summaries));
    return EXIT.success;
  }
  const found = lookUp(view.router, id);
  if (!found) {
    const alike = tasksLike(tasks, id).slice(0, 5).map(taskLine);
    const advice =
      alike.length > 0 ? `These tasks have its words:\n${alike.join('\n')}` : '"longhaul router" lists them.';
    throw new UserError(`The router has no trigger, thread or task "${id}". ${advice}`);
  }
  const summaries = await summariesOf(view, found.kind === 'task' ? [found.task] : []);
  if (json) printJson(foundJson(found, summaries));
  else print(describeFound(found) + (found.kind === 'task' ? `\nNow: ${statusLine(found.task, summaries)}` : ''));
  return EXIT.success;
}

async function summariesOf({ repository }: RouterView, tasks: Task[]): Promise<MissionSummaries> {
  const summaries = new Map<string, MissionSummary>();
  for (const { id, mission, dropped } of tasks) {
    if (mission === undefined || dropped !== undefined) continue;
    // A mission that cannot be read shows as lost, and "longhaul status" says why.
    const view = await MissionView.open(repository, mission).catch(() => undefined);
    if (view) summaries.set(id, summarizeMission(view.mission, view.runnerPid));
  }
  return summaries;
}

function overview({ router, pid }: RouterView, summaries: MissionSummaries): object {
  const { routing, tasks, triggers, replies, warnings } = router;
  return {
    pid,
    address: (pid !== null && router.address) || null,
    routing: { calls: routing.calls, tokens: routing.tokens, problem: routing.backoff?.reason ?? null },
    spentToday: spentToday({ router, summaries, now: Date.now() }),
    tasks: [...tasks.values()].map((task) => taskJson(task, summaries)),
    triggers: [...triggers.values()].map(triggerJson),
    replies: [...replies.values()],
    warnings,
  };
}

function overviewText({ router, pid }: RouterView, summaries: MissionSummaries): string {
  const { routing, tasks, triggers, open, outbox, warnings, address } = router;
  const { tokens } = spentToday({ router, summaries, now: Date.now() });
  const latest = <Item>(title: string, items: Iterable<Item>, line: (item: Item) => string): string[] => {
    const lines = [...items].slice(-SHOWN).map((item) => `  ${line(item)}`);
    return lines.length > 0 ? [`\n${title}`, ...lines] : [];
  };
  const outcome = (trigger: StoredTrigger): string => {
    const decision = open.has(trigger) ? undefined : trigger.decisions.at(-1);
    return decision ? describeDecision(decision) : 'It waits for a decision.';
  };
  return [
    pid === null
      ? 'No router serves this repository. "longhaul serve" starts one.'
      : `The router runs as process ${pid}${address ? `, and listens on ${address}` : ''}.`,
    `${plural(triggers.size, 'trigger')} and ${plural(routing.calls, 'routing call')} so far. Spent today: ${plural(tokens, 'token')}.`,
    ...(routing.backoff ? [`Events wait for the light model. ${routing.backoff.reason}`] : []),
    ...latest('Tasks', tasks.values(), (task) => `${taskLine(task)}\n    ${statusLine(task, summaries)}`),
    ...latest('Triggers', triggers.values(), (trigger) => `${triggerLine(trigger, 70)}\n    ${outcome(trigger)}`),
    ...latest('Replies not yet sent', outbox, ({ thread, setback }) => `${thread} ${setback?.reason ?? ''}`),
    ...latest('Warnings', warnings.slice(-5), ({ at, text }) => `${at.slice(0, 19)} ${text}`),
  ].join('\n');
}

function statusLine(task: Task, summaries: MissionSummaries): string {
  return `${taskStatusOf({ summaries }, task)}. ${reasonOf(task, summaries) ?? ''}`.trim();
}

function reasonOf(task: Task, summaries: MissionSummaries): string | undefined {
  const summary = summaries.get(task.id);
  if (task.isHeld) return "Today's shared budget is spent.";
  const unpublished = task.unpublished?.mark === summary?.mark ? task.unpublished?.reason : undefined;
  const detail = summary && [summary.reason, summary.progress].filter(Boolean).join(' ');
  return task.dropped ?? task.backoff?.reason ?? unpublished ?? detail;
}

function foundJson(found: Found, summaries: MissionSummaries): object {
  if (found.kind === 'trigger') return triggerJson(found.trigger);
  if (found.kind === 'task') return taskJson(found.task, summaries);
  const { id, triggers, tasks, replies } = found.thread;
  return { id, triggers: triggers.map(triggerJson), tasks: tasks.map((task) => task.id), replies };
}

function triggerJson({ deliveries, ...trigger }: StoredTrigger): object {
  return { ...trigger, deliveries: deliveries.map(({ task, state, reason }) => ({ task: task.id, state, reason })) };
}

function taskJson(task: Task, summaries: MissionSummaries): object {
  const { id, title, origin, rule, isAhead, threads, mission = null, worktree = null, committed, pull } = task;
  return {
    id,
    title,
    status: taskStatusOf({ summaries }, task),
    reason: reasonOf(task, summaries),
    trigger: origin.id,
    rule: rule ?? null,
    isAhead,
    threads,
    mission,
    worktree,
    branch: committed?.branch ?? null,
    pullRequest: pull?.url ?? null,
  };
}
