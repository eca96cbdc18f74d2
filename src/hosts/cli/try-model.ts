import { json } from 'node:stream/consumers';
import { agentBehind, asModelName } from '../../addons/acp/schema/agents';
import { assertDefined } from '../../core/mission';
import type { ModelTest } from '../../core/models/model-test';
import { ServedModel } from '../../core/models/settings';
import { messageOf } from '../../lib/user-error';
import { endpointOf } from '../../platform/models/endpoint';
import { ModelError } from '../../platform/models/model';
import { proveAgent, proveModel } from './doctor';
import { EXIT, printJson } from './output';

/**
 * Tests or lists models for the editor's setup. The settings come on standard input, to keep the key out of the
 * environment.
 */
export async function tryModel({ list }: { list?: boolean }): Promise<number> {
  const served = ServedModel.parse(await json(process.stdin));
  const answer = (test: ModelTest): void => printJson(test);
  try {
    if (list)
      answer({ models: await (await import('../../platform/models/model-list')).listModels(endpointOf(served)) });
    else answer({ window: await proveModel(served) });
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    answer({ problem: { message: error.message, ...error.diagnosis } });
  }
  return EXIT.success;
}

/** Tests an outside agent for the editor's setup. */
export async function tryNamedAgent(name: string): Promise<number> {
  const test: ModelTest = await proveAgent(assertDefined(agentBehind(asModelName(name)), 'agent')).then(
    () => ({}),
    (error: unknown) => ({ problem: { message: messageOf(error) } }),
  );
  printJson(test);
  return EXIT.success;
}
