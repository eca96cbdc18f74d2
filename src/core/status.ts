import type { AssertionProof } from '../features/validation/schema/state';
import { featuresOf, type Mission } from './mission';

export type Status = 'planning' | 'running' | 'waiting' | 'paused' | 'blocked' | 'stopped' | 'done';
export type AssertionStatus = 'pending' | 'passed' | 'failed' | 'waived';

/** True if the mission is done or stopped, so that no agent reads any more messages unless it is reopened. */
export function hasEnded({ proof, halt }: Mission): boolean {
  return proof !== undefined || halt?.status === 'stopped';
}

export function assertionStatus(mission: Mission, id: string): AssertionStatus {
  if (mission.validation.waivers.has(id)) return 'waived';
  const result = mission.validation.results.get(id);
  if (!result) return 'pending';
  return result.passed ? 'passed' : 'failed';
}

/** Says how an assertion that has passed was proven. It is unknown for a check that 0.1.0 decided. */
export function assertionProof(mission: Mission, id: string): AssertionProof | undefined {
  return assertionStatus(mission, id) === 'passed' ? mission.validation.results.get(id)?.proof : undefined;
}

export function tally(mission: Mission): Record<'features' | 'assertions', { finished: number; total: number }> {
  const features = featuresOf(mission).filter(({ status }) => status !== 'cancelled');
  const { assertions } = mission.plan.contract;
  return {
    features: { finished: features.filter(({ status }) => status === 'completed').length, total: features.length },
    assertions: {
      finished: assertions.filter(({ id }) => assertionStatus(mission, id) === 'passed').length,
      total: assertions.length,
    },
  };
}
