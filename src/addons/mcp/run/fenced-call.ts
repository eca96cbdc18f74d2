import type { Evidence } from '../../../core/evidence';
import { omittedImageLabel } from '../../../core/image';
import { windowOf } from '../../../core/mission';
import type { ToolResult } from '../../../engine/agent/tool';
import { resultLimit } from '../../../engine/agent/window';
import { outputSignature } from '../../../engine/digests';
import { hasMaskedText } from '../../../engine/secret-lines';
import type { StepContext } from '../../../engine/step-context';
import { isTainted } from '../../../features/scope/model/fence/policy';
import { servicesOf } from '../../../features/scope/run/shell/services';
import { changeTrackerOf } from '../../../features/scope/run/tracking/change-tracker';
import { oneLine } from '../../../lib/text';
import { OutputFile } from '../../../platform/store/evidence-files';
import { startHeartbeat } from '../../../platform/store/heartbeat';
import { TIMED_OUT } from '../../../platform/workspace/commands/run';
import { type Arguments, showCall } from './mcp-tool';
import type { Server } from './server';

const EXIT_CODES = { done: 0, failed: 1, lost: 1, late: TIMED_OUT };

/** Calls an MCP tool like an unsandboxed Development command: the fence checks its changes, and it is evidence. */
export async function fencedCall(
  context: StepContext,
  { server, tool, input }: { server: Server; tool: string; input: Arguments },
  signal: AbortSignal,
): Promise<ToolResult> {
  const { session } = context;
  const { mission, host, store } = session;
  const secretLines = await context.secretLines();
  const command = oneLine(secretLines(server.mask(`mcp ${server.known.name} ${tool} ${JSON.stringify(input)}`)), 500);
  const tracker = changeTrackerOf(session);
  signal.throwIfAborted();
  const tracked = await tracker.begin(
    { by: 'development', command, besideServices: servicesOf(context).areRunning },
    false,
  );
  const { id, by, tree } = tracked;
  const [startedAt, stopHeartbeat] = [host.now(), startHeartbeat(store)];
  const {
    text,
    images = [],
    outcome,
  } = await server.call(tool, input, mission.options.commandSeconds, signal).finally(stopHeartbeat);
  const seconds = (host.now() - startedAt) / 1000;
  const output = secretLines(text);
  const evidence = await tracker.end(tracked, (): Evidence | undefined => {
    if (signal.aborted) return void session.record({ type: 'command_interrupted', id, command });
    const file = new OutputFile(store, id);
    file.add(output);
    file.flush();
    const evidence: Evidence = {
      ...{ id, by, kind: 'command', command, exitCode: EXIT_CODES[outcome], timedOut: outcome === 'late', seconds },
      snapshot: tree,
      tainted: isTainted(mission, tracked.undone),
      gist: outputSignature(command, output),
      notices: tracked.notices,
    };
    session.record({ type: 'evidence_recorded', evidence });
    return evidence;
  });
  if (!evidence) throw signal.reason;
  const shown = showCall(evidence, output || (images.length > 0 ? '(no text)' : ''), resultLimit(windowOf(mission)));
  if (!hasMaskedText(output)) return { text: shown, images };
  return [shown, ...images.map(({ name }) => omittedImageLabel(name, 'the result holds a secret'))].join('\n');
}
