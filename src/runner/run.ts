import { resultLimit } from '../agent/window';
import type { Role } from '../domain/conversation';
import { windowOf } from '../domain/mission';
import type { ModelSettings } from '../domain/model-settings';
import type { Model } from '../models/model';
import { openModel } from '../models/open-model';
import { outputOf } from '../store/evidence-files';
import type { Desk } from '../tools/desk';
import { secretLineMask } from './fence/secret-lines';
import { Services } from './proof/services';
import type { Session } from './session';

/** What a step works with. */
export interface Run {
  session: Session;
  sandbox: string | null;
  services: Services;
  model(role: Role): Model;
  /** Hides the lines of secret files in a command's output. */
  secretLines(): Promise<(output: string) => string>;
}

/** `settings` is asked only when a model is needed, which a gate of checks alone never does. */
export async function openRun(session: Session, settings: () => ModelSettings): Promise<Run> {
  const { options } = session.mission;
  const sandbox = options.sandbox === 'off' ? undefined : await session.workspace.sandbox();
  const sandboxName = sandbox && 'name' in sandbox ? sandbox.name : null;
  const models = new Map<string, Model>();
  let secretLines: ReturnType<Run['secretLines']> | undefined;
  return {
    session,
    secretLines: () => (secretLines ??= secretLineMask(session)),
    sandbox: sandboxName,
    services: new Services(session, sandboxName !== null),
    model(role) {
      const { baseUrl, apiKey, models: names } = settings();
      const model = models.get(names[role]) ?? openModel({ baseUrl, apiKey, model: names[role] }, options);
      models.set(names[role], model);
      return model;
    },
  };
}

export function deskFor({ session }: Run, role: Role): Desk {
  const { workspace, home } = session;
  // A worktree has no `.agent/` of its own.
  const read: Desk['workspace']['read'] = (path, range) =>
    (/^\.agent(\/|$)/.test(path) ? home : workspace).read(path, range);
  return {
    role,
    mission: session.mission,
    workspace: { ...workspace, read },
    resultLimit: resultLimit(windowOf(session.mission)),
    record: (event) => session.record(event),
    outputOf: (id) => outputOf(session.store, id),
  };
}
