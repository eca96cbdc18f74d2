import type { Evidence } from '../../../../core/evidence';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import type { HttpRequest, Visit } from '../../../../platform/workspace/web';

/** Exercises the running application, and stores the results as evidence. */
export interface Prober {
  request(request: Omit<HttpRequest, 'timeoutSeconds'>, signal: AbortSignal): Promise<Evidence>;
  /** `shown` is the evidence's output without what the conversation has seen before. A visit that failed has none. */
  browse(
    visit: Pick<Visit, 'url' | 'steps'> & { fresh?: boolean },
    signal: AbortSignal,
  ): Promise<{ evidence: Evidence; shown?: string }>;
}

export type ProbeContext = ToolContext & Prober;
