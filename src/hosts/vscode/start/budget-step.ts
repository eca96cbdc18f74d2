import * as vscode from 'vscode';
import { DEFAULT_MAX_COST, DEFAULT_OPTIONS, UNPRICED_MAX_TOKENS } from '../../../core/options';
import { type Budget, BUDGETS, readLimit } from '../../../core/spending/limits';
import { grouped } from '../../../lib/text';
import { ask, BACK, type Exit, pickRow } from '../ui/steps';
import type { Choices } from './choices';
import type { ChoicesDraft } from './draft';

interface BudgetLabels {
  name: string;
  hint: string;
  amount: string;
}

export function budgetLabels(budget: Budget, limit = 0): BudgetLabels {
  const figure = grouped(limit);
  switch (budget) {
    case 'maxMinutes':
      return {
        name: vscode.l10n.t('Working time'),
        hint: vscode.l10n.t('Give minutes or hours, such as 90 or 2h.'),
        amount: vscode.l10n.t('{0} minutes', figure),
      };
    case 'maxTokens':
      return {
        name: vscode.l10n.t('Tokens'),
        hint: vscode.l10n.t('Give a whole number, such as 500k or 20M.'),
        amount: vscode.l10n.t('{0} tokens', figure),
      };
    case 'maxSteps':
      return {
        name: vscode.l10n.t('Model requests'),
        hint: vscode.l10n.t('Give a whole number, such as 300.'),
        amount: vscode.l10n.t('{0} requests', figure),
      };
    case 'maxCost':
      return {
        name: vscode.l10n.t('Cost'),
        hint: vscode.l10n.t('Give an amount in US dollars, such as 12.50.'),
        amount: vscode.l10n.t('a cost of {0}', figure),
      };
  }
}

export function describeBudgets({ budgets }: Choices): string {
  const set = BUDGETS.flatMap((budget) => (budgets[budget] ? budgetLabels(budget, budgets[budget]).amount : []));
  return set.join(', ') || describeDefault('maxMinutes');
}

function describeDefault(budget: Budget): string {
  const { amount } = budgetLabels(budget, DEFAULT_OPTIONS[budget] ?? DEFAULT_MAX_COST);
  const said =
    budget === 'maxTokens'
      ? vscode.l10n.t('{0} ({1} if the price is unknown)', amount, grouped(UNPRICED_MAX_TOKENS))
      : amount;
  return vscode.l10n.t('{0}, unless .agent/config.yaml says otherwise', said);
}

export async function pickBudget(draft: ChoicesDraft): Promise<Exit> {
  for (;;) {
    const { budgets } = draft.choices;
    const items = BUDGETS.map((budget) => {
      const { name, hint, amount } = budgetLabels(budget, budgets[budget]);
      return { budget, hint, label: name, description: budgets[budget] ? amount : describeDefault(budget) };
    });
    const placeholder = vscode.l10n.t('The mission pauses at the first limit that it reaches, and you can raise it');
    const picked = await pickRow({ title: vscode.l10n.t('Budget'), placeholder, choices: items });
    if (typeof picked !== 'object') return picked;
    const { budget, hint, label } = picked;
    const answer = await ask({
      title: vscode.l10n.t('Budget: {0}', label),
      prompt: vscode.l10n.t('{0} Leave it empty for the default.', hint),
      value: String(budgets[budget] ?? ''),
      problemWith: (typed) => (typed && !readLimit(budget, typed) ? hint : undefined),
      keep: (text) => draft.change({ budgets: { ...budgets, [budget]: readLimit(budget, text) } }),
    });
    if (answer !== BACK) return answer === undefined ? undefined : 'accept';
  }
}
