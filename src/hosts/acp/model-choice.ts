import type { SessionConfigOption } from '@agentclientprotocol/sdk';
import { type Environment, type ModelSettings, readModelSettings, servedModel } from '../../core/models/settings';
import type { AgentOptions } from '../../core/options';
import { didYouMean } from '../../lib/suggestion';
import { UserError } from '../../lib/user-error';
import { endpointOf } from '../../platform/models/endpoint';
import { listModels } from '../../platform/models/model-list';

const OPTION = 'model';
/** A session opens only after the list of models has come, so the wait is short. */
const LIST_MS = 3000;

/** A session's choice of model. It stands for `LONGHAUL_MODEL`, so a role with a variable of its own keeps that. */
export class ModelChoice {
  private constructor(
    private readonly environment: Environment,
    private readonly offered: string[],
    private chosen: string | undefined,
  ) {}

  /** Offers the configured model, and the others that its endpoint lists. */
  static async open(environment: Environment): Promise<ModelChoice> {
    const configured = environment.LONGHAUL_MODEL?.trim() || undefined;
    const listed = await modelsAt(environment).catch(() => []);
    return new ModelChoice(environment, [...new Set([...(configured ? [configured] : []), ...listed])], configured);
  }

  /** Throws a UserError that says what to set, if no model is set up. */
  settings(agents: AgentOptions): ModelSettings {
    return readModelSettings({ ...this.environment, LONGHAUL_MODEL: this.chosen }, undefined, agents);
  }

  configOptions(): SessionConfigOption[] {
    if (this.offered.length === 0) return [];
    const unset = this.chosen === undefined ? [{ value: '', name: 'Not chosen' }] : [];
    return [
      {
        id: OPTION,
        category: 'model',
        type: 'select',
        name: 'Model',
        description: 'For each role that has none of its own. It applies when a mission starts or resumes.',
        currentValue: this.chosen ?? '',
        options: [...unset, ...this.offered.map((value) => ({ value, name: value }))],
      },
    ];
  }

  set(option: string, model: string): void {
    if (option !== OPTION) throw new UserError(`There is no option "${option}". The only one is "${OPTION}".`);
    if (!this.offered.includes(model))
      throw new UserError(
        `The endpoint does not list "${model}".${didYouMean(model, this.offered)} To use it anyway, set LONGHAUL_MODEL.`,
      );
    this.chosen = model;
  }

  /** Chooses the model that a loaded mission had in every role, if it is still on offer. */
  restore(models: string[]): void {
    const [model, ...others] = new Set(models);
    if (model !== undefined && others.length === 0 && this.offered.includes(model)) this.chosen = model;
  }
}

async function modelsAt(environment: Environment): Promise<string[]> {
  // Any name will do, since only the shared endpoint is wanted.
  const served = servedModel(readModelSettings({ ...environment, LONGHAUL_MODEL: OPTION }), OPTION);
  return listModels(endpointOf(served), LIST_MS);
}
