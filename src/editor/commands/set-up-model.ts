import * as vscode from 'vscode';
import { endpointProblem } from '../../domain/model-settings';
import { type Action, COMMAND, RESUME } from '../actions';
import type { Longhaul } from '../longhaul';
import { showMessage } from '../messages';
import { chosenEndpoint, environmentKeyFor } from '../model-choice';

/** Nothing is stored until the last step is answered. */
export async function setUpModel(longhaul: Longhaul): Promise<void> {
  const { models } = longhaul;
  const choice = models.choice();
  const baseUrl = await ask(1, 'Endpoint', {
    prompt: 'The base URL of a service that speaks the OpenAI API.',
    placeHolder: 'https://api.openai.com/v1, or http://localhost:11434/v1 for Ollama',
    value: chosenEndpoint(choice, process.env),
    validateInput: (text) => (text.trim() ? endpointProblem(text.trim()) : 'Give the address of the endpoint.'),
  });
  if (baseUrl === undefined) return;
  const model = await ask(2, 'Model', {
    prompt: 'The name of a model that can call tools, as the service spells it.',
    value: choice.model ?? process.env.LONGHAUL_MODEL,
    validateInput: (text) => (text.trim() ? undefined : "Give the model's name."),
  });
  if (model === undefined) return;
  const ifEmpty = environmentKeyFor(baseUrl, process.env) ? 'to use OPENAI_API_KEY' : 'if the endpoint needs none';
  const key = await ask(3, 'API Key', {
    prompt: `It is kept in the editor's secret storage, and sent only to ${new URL(baseUrl).host}. Leave it empty ${ifEmpty}.`,
    value: await models.keyFor(baseUrl),
    password: true,
    validateInput: (text) =>
      /[^\x20-\x7e]/.test(text.trim()) ? 'The key holds a character outside ASCII. Copy it again.' : undefined,
  });
  if (key === undefined) return;
  await models.save(baseUrl, model, key || undefined);
  confirm(longhaul, `Longhaul will use ${model} at ${new URL(baseUrl).host}.`);
}

async function ask(step: number, title: string, options: vscode.InputBoxOptions): Promise<string | undefined> {
  const text = await vscode.window.showInputBox({
    title: `Set Up Model (${step}/3): ${title}`,
    ignoreFocusOut: true,
    ...options,
  });
  return text?.trim();
}

/** Leads back to whatever the missing or wrong model held up. */
function confirm({ follower: { view } }: Longhaul, done: string): void {
  if (view?.runnerPid)
    return showMessage('info', `${done} The running mission changes over when it is paused and resumed.`);
  const start: Action = { title: 'Start Mission', command: COMMAND.startMission, args: [] };
  const canResume = view && !view.mission.proof && view.mission.halt?.status !== 'stopped';
  showMessage('info', done, canResume ? [RESUME, start] : [start]);
}
