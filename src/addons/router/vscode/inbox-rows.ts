import { basename } from 'node:path';
import * as vscode from 'vscode';
import { COMMAND } from '../../../core/editor-command-ids';
import type { Listed } from '../../../hosts/client/mission-list';
import type { Invocation } from '../../../hosts/vscode/ui/actions';
import { needsOwner, stateOf } from '../../../hosts/vscode/views/mission-rows';
import { COLOUR, type Look, opensDetail, type Row } from '../../../hosts/vscode/views/row';
import { oneLine } from '../../../lib/text';
import { describeDecision, describeFound, senderOf, summaryOf } from '../model/look-up';
import { type OutgoingReply, sourceOfThread, type StoredTrigger, type Task, type Thread } from '../schema/state';
import { SERVICE_NAMES } from './channel-secrets';
import type { FolderRouter } from './routers';

const MAX_THREADS = 50;
const UNFOLDED_THREADS = 3;
const MAX_IN_THREAD = 30;
const MAX_WARNINGS = 3;
const MAX_TITLE = 40;
const MAX_TEXT = 4000;

const SOURCE_ICONS: Partial<Record<string, string>> = {
  inbox: 'account',
  github: 'github',
  webhook: 'plug',
  schedule: 'calendar',
};

/** The status of each routed mission, by mission id. */
export type Listings = Map<string, Listed>;

export function inboxRows(routers: FolderRouter[], listings: Listings): Row[] {
  return routers.flatMap((router) => {
    const { root } = router.view.repository;
    const children = routerRows(router, listings);
    return routers.length === 1 ? children : { id: root, label: basename(root), look: { icon: 'repo' }, children };
  });
}

/** Returns the folder, and the id of the thread, trigger or task, that a row of this view represents. */
export function subjectOf(rowId: unknown): { root: string; id: string } | undefined {
  const [, root, id] = /^inbox\n(.+)\n(.+?)(?:\n|$)/.exec(typeof rowId === 'string' ? rowId : '') ?? [];
  return root && id ? { root, id } : undefined;
}

export function rowIdOf(root: string, ...ids: string[]): string {
  return ['inbox', root, ...ids].join('\n');
}

export function taskNeedsOwner({ mission }: Task, listings: Listings): boolean {
  const listed = listings.get(mission ?? '');
  return listed !== undefined && needsOwner(listed);
}

function routerRows({ view, startedAt }: FolderRouter, listings: Listings): Row[] {
  const { router, pid, repository } = view;
  const { root } = repository;
  const action = (name: 'start' | 'write', label: string, icon: string): Row => ({
    id: rowIdOf(root, name),
    label,
    look: { icon, colour: COLOUR.link },
    click: { command: name === 'start' ? COMMAND.startRouter : COMMAND.writeToInbox, args: [rowIdOf(root, name)] },
  });
  const warnings = [
    ...router.warnings.filter(({ at }) => at >= startedAt).map(({ text }) => text),
    ...(router.routing.backoff ? [router.routing.backoff.reason] : []),
  ];
  const threads = [...router.threads.values()]
    .filter(({ triggers, tasks }) => triggers.length + tasks.length > 0)
    .map((thread) => ({
      thread,
      at: latestOf(thread),
      calls: thread.tasks.some((task) => taskNeedsOwner(task, listings)),
    }))
    .sort((a, b) => Number(b.calls) - Number(a.calls) || b.at.localeCompare(a.at));
  const ignored = threads.filter(({ thread }) => isIgnored(thread));
  const rowsOf = (some: typeof threads, unfolded: number): Row[] =>
    some.slice(0, MAX_THREADS).map(({ thread, calls }, index) => ({
      ...threadRow(root, thread, listings),
      isFolded: !calls && index >= unfolded,
    }));
  const ignoredGroup: Row = {
    id: rowIdOf(root, 'ignored'),
    label: vscode.l10n.t('Ignored'),
    description: String(ignored.length),
    look: { icon: 'circle-slash', colour: COLOUR.faint },
    isFolded: true,
    children: rowsOf(ignored, 0),
  };
  return [
    ...(pid === null ? [action('start', vscode.l10n.t('Start Router…'), 'play')] : []),
    ...(threads.length === ignored.length ? [action('write', vscode.l10n.t('Write to Inbox…'), 'edit')] : []),
    ...[...new Set(pid === null ? [] : warnings)].slice(-MAX_WARNINGS).map((text, index) => ({
      id: rowIdOf(root, `warning ${index}`),
      label: text,
      look: { icon: 'warning', colour: COLOUR.asks },
      click: opensWithHeading(vscode.l10n.t('Warning'), text),
    })),
    ...rowsOf(
      threads.filter(({ thread }) => !isIgnored(thread)),
      UNFOLDED_THREADS,
    ),
    ...(ignored.length > 0 ? [ignoredGroup] : []),
  ];
}

function latestOf({ triggers, replies, tasks }: Thread): string {
  return [triggers.at(-1)?.at ?? '', replies.at(-1)?.at ?? '', tasks.at(-1)?.at ?? ''].sort().at(-1) ?? '';
}

/** Whether the thread belongs under "Ignored". The owner's own Inbox threads never do. */
function isIgnored({ id, tasks, replies, triggers }: Thread): boolean {
  const isQuiet = tasks.length + replies.length === 0 && sourceOfThread(id) !== 'inbox';
  return isQuiet && triggers.every(({ decisions }) => decisions.at(-1)?.action.type === 'ignore');
}

function threadRow(root: string, thread: Thread, listings: Listings): Row {
  const { id, triggers, tasks, replies } = thread;
  const [first] = triggers;
  const task = tasks.find((each) => taskNeedsOwner(each, listings)) ?? tasks.at(-1);
  const state = task && stateOfTask(task, listings);
  const source = sourceOfThread(id);
  const said = [
    ...triggers.slice(-MAX_IN_THREAD).map((each) => ({ at: each.at, row: () => triggerRow(root, each) })),
    ...replies.slice(-MAX_IN_THREAD).map((each) => ({ at: each.at, row: () => replyRow(root, each) })),
  ].sort((a, b) => a.at.localeCompare(b.at));
  const title = task?.title ?? first?.title ?? first?.text.slice(0, MAX_TEXT) ?? id;
  const place =
    source === 'github' ? id.slice('github:'.length) : (SERVICE_NAMES as Partial<Record<string, string>>)[source];
  return {
    id: rowIdOf(root, id),
    label: oneLine(title, MAX_TITLE),
    description: [state?.label, place].filter(Boolean).join(' · '),
    tooltip: [title, state?.label, id].filter(Boolean).join('\n'),
    look: state ?? iconOf(source),
    click: task?.mission ? showsMission(root, task) : undefined,
    context: source === 'inbox' ? 'thread-inbox' : triggers.some(({ url }) => url) || task?.pull ? 'linked' : undefined,
    children: [
      ...tasks.map((each) => taskRow(root, id, each, listings)),
      ...said.slice(-MAX_IN_THREAD).map(({ row }) => row()),
    ],
  };
}

function taskRow(root: string, thread: string, task: Task, listings: Listings): Row {
  const state = stateOfTask(task, listings);
  const whole = describeFound({ kind: 'task', task });
  return {
    id: rowIdOf(root, task.id, thread),
    label: task.id,
    description: [state.label, task.dropped ?? task.backoff?.reason].filter(Boolean).join(' · '),
    tooltip: whole,
    look: { icon: 'rocket', colour: state.colour },
    click: task.mission && !task.dropped ? showsMission(root, task) : opensText(task.id, whole),
    context: task.pull ? 'linked' : undefined,
  };
}

function stateOfTask({ mission, dropped, backoff }: Task, listings: Listings): Look & { label: string } {
  const listed = listings.get(mission ?? '');
  if (dropped) return { label: vscode.l10n.t('Dropped'), icon: 'circle-slash', colour: COLOUR.faint };
  if (backoff) return { label: vscode.l10n.t('Held up'), icon: 'warning', colour: COLOUR.asks };
  if (listed) return stateOf(listed);
  return mission ? { label: '', icon: 'rocket' } : { label: vscode.l10n.t('Queued'), icon: 'watch' };
}

function triggerRow(root: string, trigger: StoredTrigger): Row {
  const { id, source, decisions, at } = trigger;
  const whole = describeFound({ kind: 'trigger', trigger }, MAX_TEXT);
  const click = opensText(id, whole);
  const who = source === 'inbox' ? vscode.l10n.t('You') : trigger.sender;
  const decided = decisions.map((decision, index): Row => {
    const task = decision.action.type === 'ignore' ? undefined : decision.tasks[0];
    return {
      id: rowIdOf(root, id, `decision ${index}`),
      label: outcomeOf(decision),
      description: decision.reason,
      tooltip: describeDecision(decision),
      look: { icon: 'indent', colour: COLOUR.faint },
      click: task ? showsMission(root, { id: task }) : click,
    };
  });
  const waits = {
    id: rowIdOf(root, id, 'waits'),
    label: vscode.l10n.t('Waits for a decision'),
    look: { icon: 'watch' },
  };
  return {
    id: rowIdOf(root, id),
    label: `${who}: ${summaryOf(trigger, 150)}`,
    description: `${id} · ${timeOf(at)}`,
    tooltip: `${senderOf(trigger)}, ${new Date(at).toLocaleString()}\n\n${trigger.text.slice(0, MAX_TEXT)}`,
    look: trigger.kind === 'ci' && !trigger.passed ? { icon: 'error', colour: COLOUR.bad } : iconOf(source),
    click,
    context: trigger.url ? 'linked' : undefined,
    children: decided.length > 0 ? decided : [waits],
  };
}

function outcomeOf({ action, tasks }: StoredTrigger['decisions'][number]): string {
  const names = tasks.join(', ');
  switch (action.type) {
    case 'ignore':
      return vscode.l10n.t('Ignored');
    case 'answer':
      return vscode.l10n.t('Answered');
    case 'start':
      return vscode.l10n.t('Started {0}', names);
    case 'deliver':
      return vscode.l10n.t('Passed to {0}', names);
    case 'steer':
      return vscode.l10n.t('A command for {0}', names);
  }
}

function replyRow(root: string, { id, at, text, state, setback }: OutgoingReply): Row {
  const outcome = { sent: undefined, due: vscode.l10n.t('Not sent yet'), dropped: vscode.l10n.t('Could not be sent') }[
    state
  ];
  const whole = [text, outcome, outcome && setback?.reason].filter(Boolean).join('\n\n');
  const trouble = state === 'dropped' ? { icon: 'error', colour: COLOUR.bad } : { icon: 'watch' };
  return {
    id: rowIdOf(root, `reply ${id}`),
    label: outcome ? `${outcome}: ${text}` : text,
    description: timeOf(at),
    tooltip: whole,
    look: outcome ? trouble : { icon: 'reply' },
    click: opensWithHeading(vscode.l10n.t('Reply from Longhaul'), whole),
  };
}

function showsMission(root: string, { id }: { id: string }): Row['click'] {
  return { command: COMMAND.showRoutedMission, args: [rowIdOf(root, id)] };
}

function opensText(id: string, text: string): Invocation {
  return opensDetail({ kind: 'text', id, text });
}

/** Opens text in a tab. The tab shows its first line as a heading, so `heading` is put before the text. */
export function opensWithHeading(heading: string, text: string): Invocation {
  return opensText(heading, `${heading}\n\n${text}`);
}

function iconOf(source: string): Look {
  return { icon: SOURCE_ICONS[source] ?? 'comment-discussion' };
}

function timeOf(at: string): string {
  return new Date(at).toTimeString().slice(0, 5);
}
