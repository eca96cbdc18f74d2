import { type ModelSettings, routerModel, servedModel } from '../../../core/models/settings';
import type { Options } from '../../../core/options';
import { type Model, ModelError } from '../../../platform/models/model';
import { openModel } from '../../../platform/models/open-model';

/** Shorter timeouts than a mission's model has. Giving up is cheap, because the events stay in the journal. */
const MODEL_LIMITS = { outageSeconds: 30, firstByteSeconds: 300 };

/** With agents in all roles, the router's rules still work, and an event that needs judging waits for a model. */
const NO_MODEL: Model = {
  name: '',
  window: () => Promise.resolve(undefined),
  complete: () =>
    Promise.reject(
      new ModelError('configuration', "An agent cannot judge the router's events. Set up a model for the router."),
    ),
};

/** The models and keys of a router and of the missions that it starts. The owner can replace them while it runs. */
export class RouterModels {
  /** The model that routes events. */
  light: Model;
  private replaced = new AbortController();

  constructor(
    public settings: ModelSettings,
    private readonly options: Options,
  ) {
    this.light = this.openLight(settings);
  }

  /** Aborts when the present models are replaced, so that no request keeps waiting for the old ones. */
  get signal(): AbortSignal {
    return this.replaced.signal;
  }

  replace(settings: ModelSettings): void {
    this.light = this.openLight(settings);
    this.settings = settings;
    this.replaced.abort();
    this.replaced = new AbortController();
  }

  private openLight(settings: ModelSettings): Model {
    const name = routerModel(settings);
    if (!name) return NO_MODEL;
    return openModel({ ...servedModel(settings, name), name }, { ...this.options, ...MODEL_LIMITS });
  }
}
