import type { Ending } from '../../../engine/agent/loop';
import { talk, type TurnRequest } from '../../../engine/role-turn';
import type { StepContext } from '../../../engine/step-context';
import { toolContextFor } from '../../../engine/tools/open-tool-context';
import { outputOf } from '../../../platform/store/evidence-files';
import { recap } from '../../context/run/recap';
import { DEVELOPMENT_TOPIC } from '../../context/schema/state';
import { fencedFiles } from '../../scope/run/edits/fenced-files';
import { ownersEditsMessage } from '../../scope/run/edits/owners-edits-message';
import { shellContext } from '../../scope/run/shell/agent-command';
import { delegateContext } from '../../supervision/run/delegates';
import { handoffContext } from './handoff';
import { DEVELOPMENT } from './role';

/** Runs one turn of Development's conversation. A new conversation opens with a recap of the mission. */
export function talkToDevelopment(context: StepContext, request: TurnRequest, signal: AbortSignal): Promise<Ending> {
  const { session } = context;
  const toolContext = {
    ...toolContextFor(context, 'development'),
    ...fencedFiles(session, signal),
    ...shellContext(context, 'development'),
    ...delegateContext(context, 'development'),
    ...handoffContext(context),
  };
  const opening = recap(session.mission, (id) => outputOf(session.store, id));
  return talk(
    context,
    {
      ...request,
      spec: DEVELOPMENT,
      topic: DEVELOPMENT_TOPIC,
      context: toolContext,
      briefs: [...opening, ownersEditsMessage(session), ...request.briefs],
    },
    signal,
  );
}
