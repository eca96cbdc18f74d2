import * as vscode from 'vscode';
import type { ModelProblem } from '../../../core/models/model-test';
import { plain } from '../ui/plain-text';

/** What the owner can do after a failed test: change one of four choices, try again, or continue anyway. */
export type Remedy = 'provider' | 'address' | 'key' | 'model' | 'again' | 'anyway';

interface Tried {
  host: string;
  /** Undefined if the failure was in listing the models. */
  model?: string;
  hasKey: boolean;
  isEditorModel: boolean;
  /** Whether the service listed any models at this address. */
  hasListed: boolean;
}

/** Explains why a model's test failed, and asks the owner what to do next. */
export async function askRemedy(problem: ModelProblem, tried: Tried): Promise<Remedy | undefined> {
  const { headline, advice, remedy, otherRemedy = remedy } = explain(problem, tried);
  const titles: Record<Remedy, string> = {
    provider: vscode.l10n.t('Choose Another Provider'),
    address: vscode.l10n.t('Change Address'),
    key: tried.hasKey ? vscode.l10n.t('Change Key') : vscode.l10n.t('Enter Key'),
    model: vscode.l10n.t('Choose Another Model'),
    again: vscode.l10n.t('Try Again'),
    anyway: tried.model ? vscode.l10n.t('Use It Anyway') : vscode.l10n.t("Type a Model's Name"),
  };
  // "Use It Anyway" needs consent, or the mission's first request would wait for an owner who has left.
  const remedies = new Set<Remedy>([
    remedy,
    otherRemedy,
    'again',
    ...(problem.fault === 'consent' ? [] : (['anyway'] as const)),
  ]);
  const detail = [advice, problem.fault && problem.said].flatMap((text) => (text ? plain(text, 700) : [])).join('\n\n');
  const items = [...remedies].map((each) => ({ title: titles[each], remedy: each }));
  return (await vscode.window.showErrorMessage(plain(headline), { modal: true, detail }, ...items))?.remedy;
}

/** Whether the service replied with a plain 404, which can mean a wrong address or a wrong model. */
function isNotFound({ fault, said = '' }: ModelProblem): boolean {
  return fault === 'address' && said.startsWith('HTTP 404');
}

function explain(
  problem: ModelProblem,
  { host, model = '', hasKey, isEditorModel, hasListed }: Tried,
): { headline: string; advice: string; remedy: Remedy; otherRemedy?: Remedy } {
  const { fault, message } = problem;
  if (isNotFound(problem) && !hasListed) {
    return {
      headline: vscode.l10n.t('{0} does not serve {1}, or the address is wrong.', host, model),
      advice: vscode.l10n.t("Check how the service spells the model's name. Most addresses end in /v1."),
      remedy: 'model',
      otherRemedy: 'address',
    };
  }
  // If the address listed models, it is correct, so a plain 404 is about the model.
  switch (isNotFound(problem) ? 'model' : fault) {
    case 'address':
      return {
        headline: vscode.l10n.t('No model service answers at {0}.', host),
        advice: vscode.l10n.t('Check that the server is running, and that the address is right. Most end in /v1.'),
        remedy: isEditorModel ? 'model' : 'address',
      };
    case 'key':
      return {
        headline: hasKey
          ? vscode.l10n.t('{0} did not accept the API key.', host)
          : vscode.l10n.t('{0} needs an API key.', host),
        advice: vscode.l10n.t("Copy the whole key from this service's own pages."),
        remedy: isEditorModel ? 'model' : 'key',
      };
    case 'model':
      return {
        headline: vscode.l10n.t('{0} does not serve {1}.', host, model),
        advice: vscode.l10n.t('Choose a model that your account or your server has.'),
        remedy: 'model',
      };
    case 'tools':
      return {
        headline: vscode.l10n.t('{0} did not call a tool.', model),
        advice: vscode.l10n.t(
          'Agents do all their work through tools. Choose a model that can call them, or turn tool calling on in the server.',
        ),
        remedy: 'model',
      };
    case 'consent':
      return {
        headline: vscode.l10n.t('Longhaul is not allowed to use {0}.', model),
        advice: vscode.l10n.t('Try again, and allow it when VS Code asks.'),
        remedy: 'provider',
      };
    case undefined:
      return { headline: vscode.l10n.t('{0} failed the test.', model || host), advice: message, remedy: 'model' };
  }
}
