import type { PermissionOption } from '@agentclientprotocol/sdk';
import { choicesOf, kindOf } from '../../app/questions';
import type { Mission } from '../../core/mission';
import type { Question } from '../../core/question';
import type { Answer } from '../../core/question-kind';

/** An option of a permission request, and the answer that it stands for. One with no `sends` leaves the question open. */
export interface QuestionOption extends PermissionOption {
  sends?: Answer & { unattended?: true };
  /** The text of a rejection for which the owner need not type any. */
  fallback?: string;
}

/**
 * Derives a permission request's options from the question's declaration. Some clients take the first option that allows,
 * with no person looking. So that one never grants more than `--yes` would.
 */
export function optionsOf(mission: Mission, question: Question): QuestionOption[] {
  const kind = kindOf(question);
  const declared = choicesOf(mission, question).flatMap(
    ({ label, sends, input, asksMaxCost }): Omit<QuestionOption, 'optionId'>[] => {
      // An amount, or a choice among the items, needs a dialog of its own. The options of `/approve` do that here.
      if (!sends || asksMaxCost || (kind.items && sends.type === 'reject' && !input)) return [];
      if (sends.type === 'approve') return [{ name: label, kind: sends.always ? 'allow_always' : 'allow_once', sends }];
      const fallback = input?.fallback;
      return [{ name: fallback ? label.replace(/…$/, '') : label, kind: 'reject_once', sends, fallback }];
    },
  );
  const [first, ...others] = declared.filter(({ sends }) => sends?.type === 'approve');
  const approvals: typeof declared = first ? [first, ...others] : [];
  const later = { name: 'Decide Later' };
  if (!kind.allowsYes?.(mission)) approvals.unshift({ ...later, kind: 'allow_once' });
  else if (first && kind.beyondYes)
    approvals.splice(
      0,
      1,
      { ...first, sends: { type: 'approve', unattended: true } },
      { ...first, name: `${first.name} with Its Exceptions` },
    );
  return [...approvals, ...declared.filter(({ sends }) => sends?.type !== 'approve')].map((option) => ({
    ...option,
    optionId: option.name.toLowerCase().replace(/\W+/g, '-').replace(/-$/, ''),
  }));
}

/** Returns the answer that typed words complete, if the question takes any. */
export function typedAnswerOf(mission: Mission, question: Question): Answer | undefined {
  return optionsOf(mission, question).find(({ sends }) => sends?.type === 'reject')?.sends;
}
