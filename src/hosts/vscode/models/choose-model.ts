import { tmpdir } from 'node:os';
import * as vscode from 'vscode';
import { type ModelProblem, ModelTest } from '../../../core/models/model-test';
import { EDITOR, PROVIDERS } from '../../../core/models/providers';
import { endpointProblem } from '../../../core/models/settings';
import type { Longhaul } from '../longhaul';
import { addressOf, type ModelLocation, type SlotChoice, serviceAt } from './model-choice';
import { plain } from '../ui/plain-text';
import { type Answer, ask, BACK, busy, type Choice, pick, separator } from '../ui/steps';
import { nameOf } from './editor-models';
import { askRemedy } from './problems';
import { hostOf, isSameLocation, providerChoices, savedLocation } from './providers';

export interface Chosen {
  choice: ModelLocation & { model: string };
  passedTest: boolean;
  window?: number;
}

interface Question<Other> {
  title: string;
  current: SlotChoice | undefined;
  /** Extra choices, listed above the providers. */
  others: Choice<Other>[];
  canGoBack?: boolean;
}

interface Draft {
  longhaul: Longhaul;
  title: string;
  location: ModelLocation;
  /** The API key to store. Undefined until it has been entered or read from storage. */
  key?: string;
  listed: Choice<string>[];
  model?: string;
  passedTest: boolean;
  window?: number;
}

type Step = 'provider' | 'address' | 'key' | 'list' | 'model' | 'testModel' | 'done';

const STEPS: Record<Exclude<Step, 'provider' | 'done'>, (draft: Draft) => Promise<Answer<Step>>> = {
  address: askAddress,
  key: askKey,
  list: listModels,
  model: pickModel,
  testModel,
};

/**
 * Guides the owner through choosing a provider and a model, and tests that the model can call a tool. Stores the key at
 * the end. The caller saves the rest.
 */
export async function chooseModel<Other extends string>(
  longhaul: Longhaul,
  { title, current, others, canGoBack = false }: Question<Other>,
): Promise<Answer<Chosen | Other>> {
  for (;;) {
    const location = await pick<ModelLocation | Other>({
      title: vscode.l10n.t('{0}: Provider', title),
      placeholder: vscode.l10n.t('Where does the model run?'),
      choices: [...others, ...(others.length > 0 ? [separator('')] : []), ...providerChoices(current)],
      canGoBack,
    });
    if (typeof location !== 'object') return location;
    const { provider, baseUrl, wire } = location;
    const model = current && isSameLocation(location, current) ? current.model : undefined;
    const draft: Draft = {
      longhaul,
      title,
      location: { provider, baseUrl, wire },
      listed: [],
      model,
      passedTest: false,
    };
    const end = await runSteps(draft);
    if (end === undefined) return undefined;
    if (end === 'provider' || !draft.model) continue;
    const address = addressOf(draft.location);
    if (address) await longhaul.models.storeKey(address, draft.key);
    return {
      choice: { ...savedLocation(draft.location), model: draft.model },
      passedTest: draft.passedTest,
      window: draft.window,
    };
  }
}

async function runSteps(draft: Draft): Promise<'provider' | 'done' | undefined> {
  const { provider = '', baseUrl } = draft.location;
  const usual = PROVIDERS[provider]?.baseUrl;
  const isAddressKnown = usual && (!baseUrl || baseUrl === usual);
  let step: Step = provider === EDITOR ? 'list' : isAddressKnown ? afterAddress(draft) : 'address';
  // The steps that the owner has answered, for the back button.
  let answered: Step[] = [];
  while (step !== 'provider' && step !== 'done') {
    if (answered.includes(step)) answered = answered.slice(0, answered.indexOf(step));
    const next: Answer<Step> = await STEPS[step](draft);
    if (next === undefined) return undefined;
    if (next !== BACK && step !== 'list' && step !== 'testModel') answered.push(step);
    step = next === BACK ? (answered.pop() ?? 'provider') : next;
  }
  return step;
}

/** Skips the key for a local server. It is asked for later if the server turns out to need one. */
function afterAddress({ location: { provider } }: Draft): Step {
  return provider && !PROVIDERS[provider]?.keyVariable ? 'list' : 'key';
}

async function askAddress(draft: Draft): Promise<Answer<Step>> {
  const { location } = draft;
  const baseUrl = await ask({
    title: vscode.l10n.t('{0}: Endpoint', draft.title),
    prompt: vscode.l10n.t('The base URL of the service.'),
    placeholder: PROVIDERS[location.provider ?? '']?.addressForm ?? 'https://example.com/v1',
    value: addressOf(location),
    problemWith: (text) => (text ? endpointProblem(text) : vscode.l10n.t('Give the address of the endpoint.')),
  });
  if (typeof baseUrl !== 'string') return baseUrl;
  // A key that was typed for one address is not offered to the next.
  if (baseUrl !== addressOf(location))
    Object.assign(draft, { location: { provider: location.provider, baseUrl }, key: undefined });
  return afterAddress(draft);
}

async function askKey(draft: Draft): Promise<Answer<Step>> {
  const { models } = draft.longhaul;
  const [address = '', host] = [addressOf(draft.location), hostOf(draft.location)];
  const stored = await models.keyFor(address);
  const ifEmpty = serviceAt(draft.location, process.env).apiKey
    ? vscode.l10n.t("Leave it empty to use the environment's.")
    : vscode.l10n.t('Leave it empty if none is needed.');
  const forget = (): Promise<void> => models.storeKey(address, (draft.key = undefined));
  const key = await ask({
    title: vscode.l10n.t('{0}: API Key', draft.title),
    prompt: `${vscode.l10n.t("It is kept in the editor's secret storage, and sent only to {0}.", host)} ${ifEmpty}`,
    value: draft.key ?? stored,
    password: true,
    clear: stored ? { tooltip: vscode.l10n.t('Forget the Stored Key'), run: forget } : undefined,
    problemWith: (text) =>
      /[^\x20-\x7e]/.test(text) ? vscode.l10n.t('The key holds a character outside ASCII. Copy it again.') : undefined,
  });
  if (typeof key !== 'string') return key;
  draft.key = key;
  return 'list';
}

async function listModels(draft: Draft): Promise<Answer<Step>> {
  if (draft.location.provider === EDITOR) return listEditorModels(draft);
  const doing = vscode.l10n.t('Asking {0} for its models…', hostOf(draft.location));
  const test = await busy(draft.title, doing, (signal) => runTryModel(draft, ['--list'], signal));
  if (typeof test !== 'object') return test;
  draft.listed = (test.models ?? []).map((name) => ({ label: plain(name), value: name }));
  const { problem } = test;
  // Many services cannot list their models, so a 404 or 405 here does not mean that the address is wrong.
  const isFatal =
    problem?.fault === 'key' || (problem?.fault === 'address' && !/^HTTP 40[45]/.test(problem.said ?? ''));
  if (!problem || !isFatal) return 'model';
  const remedy = await remedyFor(draft, problem);
  return remedy === 'again' ? 'list' : remedy === 'anyway' ? 'model' : remedy;
}

async function listEditorModels(draft: Draft): Promise<Answer<Step>> {
  const doing = vscode.l10n.t('Asking {0} for its models…', 'VS Code');
  const models = await busy(draft.title, doing, async () => vscode.lm.selectChatModels());
  if (typeof models !== 'object') return models;
  draft.listed = models.map((model) => ({
    label: plain(model.name),
    description: vscode.l10n.t('{0}, takes {1} tokens', plain(nameOf(model)), model.maxInputTokens.toLocaleString()),
    value: nameOf(model),
  }));
  if (models.length > 0) return 'model';
  const [again, other] = [vscode.l10n.t('Try Again'), vscode.l10n.t('Choose Another Provider')];
  const detail = vscode.l10n.t('Sign in to GitHub Copilot, or install another extension that provides models.');
  const remedy = await vscode.window.showWarningMessage(
    vscode.l10n.t('The editor offers no models.'),
    { modal: true, detail },
    other,
    again,
  );
  return remedy === again ? 'list' : remedy ? 'provider' : undefined;
}

async function pickModel(draft: Draft): Promise<Answer<Step>> {
  const { listed, location } = draft;
  const title = vscode.l10n.t('{0}: Model', draft.title);
  const typed = (text: string): Choice<string> | undefined =>
    text && location.provider !== EDITOR && !listed.some(({ value }) => value === text)
      ? { label: vscode.l10n.t('Use the name as typed'), description: plain(text), value: text, alwaysShow: true }
      : undefined;
  const model = await (listed.length > 0
    ? pick({
        title,
        placeholder: vscode.l10n.t('Choose a model that can call tools'),
        choices: listed.map((each) => ({ ...each, isCurrent: each.value === draft.model })),
        typed,
      })
    : ask({
        title,
        prompt: vscode.l10n.t("{0} listed no models. Type a model's name, as the service spells it.", hostOf(location)),
        value: draft.model,
        problemWith: (text) => (text ? undefined : vscode.l10n.t("Give the model's name.")),
      }));
  if (typeof model !== 'string') return model;
  draft.model = model;
  return 'testModel';
}

/** Tests that the model can call a tool. For an editor model, VS Code asks for the owner's consent here. */
async function testModel(draft: Draft): Promise<Answer<Step>> {
  const doing = vscode.l10n.t('Asking {0} to call a tool…', draft.model ?? '');
  const test = await busy(draft.title, doing, (signal) => runTryModel(draft, [], signal));
  if (typeof test !== 'object') return test;
  Object.assign(draft, { passedTest: !test.problem, window: test.window });
  const remedy = test.problem ? await remedyFor(draft, test.problem, draft.model) : 'anyway';
  return remedy === 'again' ? 'testModel' : remedy === 'anyway' ? 'done' : remedy;
}

async function runTryModel(draft: Draft, flags: string[], signal: AbortSignal): Promise<ModelTest> {
  const { longhaul, location, model = '' } = draft;
  const baseUrl = addressOf(location);
  if (baseUrl) draft.key ??= await longhaul.models.keyFor(baseUrl);
  const service = baseUrl ? { baseUrl, apiKey: keyOf(draft) } : await longhaul.models.offerEditorModels();
  const input = JSON.stringify({ ...serviceAt(location, process.env), ...service, model });
  signal.throwIfAborted();
  return ModelTest.parse(JSON.parse(await longhaul.control.call(tmpdir(), ['try-model', ...flags], { input, signal })));
}

function keyOf({ key, location }: Draft): string | undefined {
  return key || serviceAt(location, process.env).apiKey;
}

function remedyFor(draft: Draft, problem: ModelProblem, model?: string): ReturnType<typeof askRemedy> {
  const { location } = draft;
  return askRemedy(problem, {
    host: hostOf(location),
    model,
    hasKey: Boolean(keyOf(draft)),
    isEditorModel: location.provider === EDITOR,
    hasListed: draft.listed.length > 0,
  });
}
