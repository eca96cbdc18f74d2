import * as vscode from 'vscode';
import { COMMAND } from '../../../core/editor-command-ids';
import { SET_UP_MODEL } from '../../../hosts/vscode/ui/actions';
import { showMessage } from '../../../hosts/vscode/ui/messages';
import { oneLine } from '../../../lib/text';
import type { RouterView } from '../client/router-view';
import type { RouterEvent } from '../schema/events';
import { type Router, sourceOfThread, type StoredTrigger } from '../schema/state';
import { opensWithHeading, rowIdOf } from './inbox-rows';

const MAX_ANSWER = 240;
/** The requests already reported as stuck. The router keeps retrying the model, but the owner is told once. */
const toldAsStuck = new WeakSet<StoredTrigger>();

/**
 * Notifies the owner of the outcome of an Inbox request. Other channels get their replies in their own threads, and the
 * mission shown in this window has its own notifications.
 */
export function notifyOfInbox({ router, repository }: RouterView, event: RouterEvent, shownMission?: string): void {
  if (event.type === 'trigger_decided') {
    const { action, reply } = event.decision;
    const isAnswer = action.type === 'answer' || action.type === 'ignore';
    if (reply && isAnswer && router.triggers.get(event.trigger)?.source === 'inbox') showAnswer(reply);
  } else if (event.type === 'routing_failed') {
    const waiting = [...router.open].filter((trigger) => trigger.source === 'inbox' && !toldAsStuck.has(trigger));
    for (const trigger of waiting) toldAsStuck.add(trigger);
    if (waiting.length > 0)
      showMessage('error', vscode.l10n.t('Your request in the Inbox waits: {0}', event.reason), [SET_UP_MODEL]);
  } else if (event.type === 'task_dropped') {
    if (event.reply && isFromInbox(router, event.task)) showMessage('warning', event.reply);
  } else if (event.type === 'task_reported') {
    const isShown = router.tasks.get(event.task)?.mission === shownMission;
    if (!isFromInbox(router, event.task) || isShown || event.mark.startsWith('stopped')) return;
    const args = [rowIdOf(repository.root, event.task)];
    showMessage('info', event.text, [
      { title: vscode.l10n.t('Show Mission'), command: COMMAND.showRoutedMission, args },
    ]);
  }
}

function showAnswer(text: string): void {
  showMessage('info', vscode.l10n.t('Inbox: {0}', oneLine(text, MAX_ANSWER)), [
    { title: vscode.l10n.t('Read in Full'), ...opensWithHeading(vscode.l10n.t('Reply from Longhaul'), text) },
  ]);
}

function isFromInbox({ tasks }: Router, task: string): boolean {
  return tasks.get(task)?.threads.some((thread) => sourceOfThread(thread) === 'inbox') ?? false;
}
