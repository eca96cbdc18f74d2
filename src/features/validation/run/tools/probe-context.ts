import type { Evidence } from '../../../../core/evidence';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import type { HttpRequest, Visit } from '../../../../platform/workspace/web';

/** Exercises the running application, and stores the results as evidence. */
export interface Prober {
  request(request: Omit<HttpRequest, 'timeoutSeconds'>, signal: AbortSignal): Promise<Evidence>;
  browse(visit: Pick<Visit, 'url' | 'steps'> & { fresh?: boolean }, signal: AbortSignal): Promise<Evidence>;
}

export type ProbeContext = ToolContext & Prober;
