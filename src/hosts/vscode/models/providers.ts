import * as vscode from 'vscode';
import { EDITOR, providerAt, PROVIDERS } from '../../../core/models/providers';
import { isSameAddress } from '../../../core/models/settings';
import { addressOf, type ModelLocation } from './model-choice';
import { type Choice, separator } from '../ui/steps';

/** Returns the providers to choose from. If the chosen one has no address, the caller must ask for it. */
export function providerChoices(current: ModelLocation | undefined): Choice<ModelLocation>[] {
  const present = current && providerOf(current);
  const choiceOf = (provider: string | undefined, label: string, description: string): Choice<ModelLocation> =>
    current && provider === present
      ? {
          label,
          description: vscode.l10n.t('{0} (in use)', hostOf(current)),
          value: { ...current, provider },
          isCurrent: true,
        }
      : { label, description, value: { provider } };
  const presets = (areHosted: boolean): Choice<ModelLocation>[] =>
    Object.entries(PROVIDERS)
      .filter(([, { keyVariable }]) => Boolean(keyVariable) === areHosted)
      .map(([name, { title, baseUrl }]) => choiceOf(name, title, baseUrl ? hostOf({ baseUrl }) : ''));
  return [
    choiceOf(EDITOR, vscode.l10n.t("The editor's own models"), vscode.l10n.t("Such as Copilot's, with no key")),
    choiceOf(undefined, vscode.l10n.t('Another endpoint…'), vscode.l10n.t('Any that speaks the OpenAI API')),
    separator(vscode.l10n.t('With a key')),
    ...presets(true),
    separator(vscode.l10n.t('On your own machine')),
    ...presets(false),
  ];
}

function providerOf({ provider, baseUrl }: ModelLocation): string | undefined {
  return provider ?? Object.keys(PROVIDERS).find((name) => baseUrl && PROVIDERS[name] === providerAt(baseUrl));
}

export function hostOf(location: ModelLocation): string {
  const address = addressOf(location);
  return address ? new URL(address).host : (PROVIDERS[location.provider ?? '']?.title ?? 'VS Code');
}

export function isSameLocation(one: ModelLocation, other: ModelLocation): boolean {
  const [a, b] = [addressOf(one), addressOf(other)];
  return a && b ? isSameAddress(a, b) : one.provider === other.provider;
}

/** Returns the form to save. A provider that the address implies is omitted, so it cannot go stale if that changes. */
export function savedLocation(location: ModelLocation): ModelLocation {
  const baseUrl = addressOf(location);
  return {
    provider: location.provider === providerOf({ baseUrl }) ? undefined : location.provider,
    baseUrl,
    wire: location.wire,
  };
}
