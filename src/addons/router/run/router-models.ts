import { type ModelSettings, servedModel } from '../../../core/models/settings';
import type { Options } from '../../../core/options';
import type { Model } from '../../../platform/models/model';
import { openModel } from '../../../platform/models/open-model';

/** Shorter timeouts than a mission's model has. Giving up is cheap, because the events stay in the journal. */
const MODEL_LIMITS = { outageSeconds: 30, firstByteSeconds: 300 };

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
    const name = settings.router ?? settings.models.master;
    return openModel({ ...servedModel(settings, name), name }, { ...this.options, ...MODEL_LIMITS });
  }
}
