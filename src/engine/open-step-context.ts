import type { Role } from '../core/conversation';
import { modelOrFallback, reassignedModel } from '../core/models/role-models';
import { type ModelSettings, servedModel } from '../core/models/settings';
import { reliesOnSandbox } from '../core/no-sandbox';
import { chosenAgent } from '../core/options';
import type { Model } from '../platform/models/model';
import { openModel } from '../platform/models/open-model';
import { once } from '../platform/workspace/queue';
import { sandboxOf } from './choose-sandbox';
import { secretLineMask } from './secret-lines';
import type { Session } from './session';
import type { Contributions, StepContext } from './step-context';

/** `settings` is called only when a model is needed, so a gate that only runs checks works without any. */
export async function openStepContext(
  session: Session,
  contributions: Contributions,
  settings: () => ModelSettings,
): Promise<StepContext> {
  const { options } = session.mission;
  const sandboxName = await sandboxOf(session.workspace, options, {
    isReliedOn: reliesOnSandbox(options, session.mission),
    machine: session.provider.link?.name,
  });
  const models = new Map<string, Model>();
  const open = (name: string): Model => {
    const model = models.get(name) ?? openModel({ ...servedModel(settings(), name), name }, options);
    models.set(name, model);
    return model;
  };
  const assigned = (role: Role): string =>
    reassignedModel(session.mission, role) ?? chosenAgent(session.mission.options, role) ?? settings().models[role];
  return {
    session,
    secretLines: once(() => secretLineMask(session)),
    sandbox: sandboxName,
    contributions,
    modelName: (role) => modelOrFallback(session.mission, role, assigned(role)),
    model(role, named) {
      const { mission } = session;
      const { efforts, fallbacks } = settings();
      const own = assigned(role);
      const name = modelOrFallback(mission, role, named ?? own);
      const fallback = fallbacks?.[role];
      const canFallBack = fallback && name === own && name !== fallback;
      return { ...open(name), effort: efforts?.[role], fallback: canFallBack ? open(fallback) : undefined };
    },
  };
}
