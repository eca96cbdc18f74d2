import * as vscode from 'vscode';
import { describeEvent } from '../../../app/describe-event';
import type { AwaitedResult } from '../../../core/command-declaration';
import { COMMAND } from '../../../core/editor-command-ids';
import type { Event } from '../../../core/events';
import { hasWrongAnswer } from '../../../features/context/schema/state';
import { oneLine } from '../../../lib/text';
import type { MissionView } from '../../client/mission-view';
import { forMission } from '../ui/actions';
import type { MissionFollower } from './follower';
import { showMessage } from '../ui/messages';

/** Notifies the owner of the result of work that they requested in this window, such as a compaction. */
export class Results implements vscode.Disposable {
  private readonly pending = new Set<AwaitedResult>();
  private readonly subscription: vscode.Disposable;

  constructor(follower: MissionFollower) {
    this.subscription = follower.onDidChange(({ view, isSwitch, events }) => {
      if (isSwitch || !view) this.pending.clear();
      else for (const event of events) this.take(view, event);
    });
  }

  /** Starts to watch for the result before sending the request, since the result may arrive before the reply. */
  async after<Outcome>(awaited: AwaitedResult | undefined, asking: () => Promise<Outcome>): Promise<Outcome> {
    if (!awaited || this.pending.has(awaited)) return asking();
    this.pending.add(awaited);
    try {
      return await asking();
    } catch (error) {
      this.pending.delete(awaited);
      throw error;
    }
  }

  isPending(awaited: AwaitedResult): boolean {
    return this.pending.has(awaited);
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private take(view: MissionView, event: Event): void {
    const { pending } = this;
    if (event.type === 'context_compacted' && pending.delete('compaction')) pending.add('answers');
    if (event.type === 'compaction_rejected' && pending.delete('compaction'))
      showMessage(
        'warning',
        vscode.l10n.t('The context was not compacted: Development gave no summary, so its history is kept.'),
      );
    if (event.type === 'questions_answered' && pending.delete('answers')) {
      const args = [view.mission.context.results.findIndex(({ answers }) => answers === event.answers)];
      showMessage(
        hasWrongAnswer(event.answers) ? 'warning' : 'info',
        vscode.l10n.t('{0}.', describeEvent(event, vscode.l10n.t)?.text ?? ''),
        forMission(view, [{ title: vscode.l10n.t('Show Answers'), command: COMMAND.showContext, args }]),
      );
    }
    if (event.type === 'advice_given' && pending.delete('advice')) {
      if (!event.text) return showMessage('warning', vscode.l10n.t('No advice came of it. The mission goes on.'));
      const text = `${vscode.l10n.t('Advice from {0}', event.models.join(', '))}\n\n${event.text}`;
      showMessage('info', vscode.l10n.t('The advice: {0}', oneLine(event.text, 240)), [
        {
          title: vscode.l10n.t('Read in Full'),
          command: COMMAND.openDetail,
          args: [{ kind: 'text', id: vscode.l10n.t('Advice'), text }],
        },
      ]);
    }
  }
}
