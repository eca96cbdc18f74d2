import type { Evidence } from '../../../../core/evidence';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import type { HttpRequest, Visit } from '../../../../platform/workspace/workspace';

/** Tries the running application, and stores what it saw as evidence. */
export interface Prober {
  request(request: Omit<HttpRequest, 'timeoutSeconds'>, signal: AbortSignal): Promise<Evidence>;
  browse(visit: Omit<Visit, 'timeoutSeconds'>, signal: AbortSignal): Promise<Evidence>;
}

export type ProbeContext = ToolContext & Prober;
