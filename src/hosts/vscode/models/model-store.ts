import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as vscode from 'vscode';
import { EDITOR } from '../../../core/models/providers';
import type { ModelSettings } from '../../../core/models/settings';
import { messageOf } from '../../../lib/user-error';
import type { ModelBridge } from '../../client/model-bridge';
import { ActionableError } from '../ui/actionable-error';
import { SET_UP_MODEL } from '../ui/actions';
import type { MissionFollower } from '../mission/follower';
import {
  ModelChoice,
  namesModels,
  type ModelSlot,
  type SlotChoice,
  settingsFor,
  storageName,
  withStoredKeys,
} from './model-choice';
import { findEditorModel } from './editor-models';

/** Manages the model settings, each endpoint's key in SecretStorage, and the bridge to the editor's own models. */
export class ModelStore implements vscode.Disposable {
  private readonly subscription: vscode.Disposable;
  private bridge?: Promise<ModelBridge>;

  constructor(
    private readonly context: vscode.ExtensionContext,
    follower: MissionFollower,
  ) {
    this.subscription = vscode.Disposable.from(
      follower.onDidChange(({ view }) => {
        // A runner keeps the models that it started with, so it may need the bridge even if the settings have changed.
        if (view) this.serveIfWanted(view.runnerPid !== null && view.mission.spent.awaited.size > 0);
      }),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration('longhaul') && this.setContextKey(),
      ),
    );
    this.setContextKey();
  }

  dispose(): void {
    this.subscription.dispose();
    void this.bridge?.then((bridge) => bridge.close(), console.error);
  }

  /** Returns the user's settings, without any that are malformed. `settings` reports those. */
  choice(): ModelChoice {
    const sound = Object.entries(this.written()).filter(
      ([name, value]) => ModelChoice.safeParse({ [name]: value }).success,
    );
    return ModelChoice.parse(Object.fromEntries(sound));
  }

  async keyFor(baseUrl: string): Promise<string | undefined> {
    return this.context.secrets.get(storageName(baseUrl));
  }

  /** Stores an endpoint's key, or deletes it if `key` is empty. */
  async storeKey(baseUrl: string, key: string | undefined): Promise<void> {
    const { secrets } = this.context;
    await (key ? secrets.store(storageName(baseUrl), key) : secrets.delete(storageName(baseUrl)));
  }

  /** Saves the given fields for one slot or, without a slot, for the main model. An undefined field is cleared. */
  async save(slot: ModelSlot | undefined, change: SlotChoice): Promise<void> {
    const update = (name: string, value: unknown): Thenable<void> =>
      vscode.workspace.getConfiguration('longhaul').update(name, value, vscode.ConfigurationTarget.Global);
    const written = this.written();
    if (!slot) {
      for (const [name, value] of Object.entries(change)) if (value !== written[name]) await update(name, value);
      return;
    }
    const slots = { ...(written.models as ModelChoice['models']) };
    const parts = Object.entries({ ...slots[slot], ...change }).filter(([, value]) => value !== undefined);
    if (parts.length > 0) slots[slot] = Object.fromEntries(parts);
    else delete slots[slot];
    await update('models', Object.keys(slots).length > 0 ? slots : undefined);
    if (slot === 'spare' && written.spareModel) await update('spareModel', undefined);
  }

  /** Returns the settings, with keys, to pass to a runner. */
  async settings(): Promise<ModelSettings> {
    let settings: ModelSettings;
    try {
      settings = settingsFor(this.written(), process.env, this.bridgeUrl, vscode.l10n.t);
    } catch (error) {
      throw new ActionableError(messageOf(error), [SET_UP_MODEL]);
    }
    const services = [settings, ...Object.values(settings.elsewhere ?? {})];
    if (services.some(({ provider }) => provider === EDITOR)) await this.offerEditorModels();
    return withStoredKeys(settings, (baseUrl) => this.keyFor(baseUrl));
  }

  /** Opens the bridge, makes it the first that runners try, and returns its address and key. */
  async offerEditorModels(): Promise<{ baseUrl: string; apiKey: string }> {
    const baseUrl = this.bridgeUrl;
    let apiKey = await this.keyFor(baseUrl);
    if (!apiKey) await this.storeKey(baseUrl, (apiKey = randomBytes(32).toString('hex')));
    this.bridge ??= import('../../client/model-bridge').then(({ ModelBridge }) =>
      ModelBridge.open(this.bridgeFolder, { key: () => this.keyFor(baseUrl), find: findEditorModel }),
    );
    await (await this.bridge).announce();
    return { baseUrl, apiKey };
  }

  /** Opens the bridge if a runner or router that started before this window may need it. */
  serveIfWanted(isAwaited = false): void {
    if (this.bridge) return;
    const { provider, models = {} } = this.choice();
    const isChosen = [{ provider }, ...Object.values(models)].some((each) => each.provider === EDITOR);
    if (isChosen || isAwaited) this.offerEditorModels().catch(console.error);
  }

  private setContextKey(): void {
    void vscode.commands.executeCommand('setContext', 'longhaul.hasModel', namesModels(this.choice(), process.env));
  }

  /** Reads user settings only. A repository's settings must not be able to send the user's code elsewhere. */
  private written(): Record<string, unknown> {
    const configuration = vscode.workspace.getConfiguration('longhaul');
    return Object.fromEntries(
      Object.keys(ModelChoice.shape).map((name) => [name, configuration.inspect(name)?.globalValue]),
    );
  }

  private get bridgeFolder(): string {
    return join(this.context.globalStorageUri.fsPath, 'bridge');
  }

  private get bridgeUrl(): string {
    return pathToFileURL(this.bridgeFolder).href;
  }
}
