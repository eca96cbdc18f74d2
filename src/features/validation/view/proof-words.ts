import type { Evidence } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import { assertionProof } from '../../../core/status';
import { english } from '../../../lib/text';
import type { AssertionProof } from '../schema/state';

/** Says in plain words what a kind of proof shows. */
function explainProof(proof: AssertionProof, t = english): string {
  return {
    'red-green': t('its check fails without the change, and passes with it'),
    kept: t('its check passes before and after the change'),
    observed: t('it has no check, so a model tried it and cited evidence'),
  }[proof];
}

/** Says how an assertion was proven, as in "kept: its check passes ...". Undefined if that is not known. */
export function describeProof(mission: Mission, id: string, t = english): string | undefined {
  const proof = assertionProof(mission, id);
  if (!proof) return undefined;
  return otherInputsOf(mission, id).length > 0
    ? t('{0}: {1}. It also held when Acceptance tried inputs of its own', proof, explainProof(proof, t))
    : `${proof}: ${explainProof(proof, t)}`;
}

/** Explains each kind of proof that the mission's assertions have, for a list that shows only the kinds. */
export function proofLegend(mission: Mission): string[] {
  const kinds = new Set(mission.plan.contract.assertions.flatMap(({ id }) => assertionProof(mission, id) ?? []));
  return [...kinds].map((proof) => `${proof}: ${explainProof(proof)}.`);
}

/** Returns the ids of the evidence that a passed assertion also held with Acceptance's own inputs. */
export function otherInputsOf(mission: Mission, id: string): string[] {
  return (assertionProof(mission, id) && mission.validation.otherInputs.get(id)) ?? [];
}

export interface CitedEvidence {
  evidence: Evidence;
  /** Tells the runs of one assertion apart, as in "Without the change". */
  label?: string;
}

/** Returns the evidence of an assertion's latest result, and of Acceptance's own inputs. */
export function assertionEvidence(mission: Mission, id: string, t = english): CitedEvidence[] {
  const cited = mission.validation.results.get(id)?.evidence ?? [];
  const labels = assertionProof(mission, id) === 'red-green' ? [t('With the change'), t('Without the change')] : [];
  return [
    ...cited.map((each, at) => ({ each, label: labels[at] })),
    ...otherInputsOf(mission, id).map((each) => ({ each, label: t('With other inputs') })),
  ].flatMap(({ each, label }) => {
    const evidence = mission.evidence.get(each);
    return evidence ? { evidence, label } : [];
  });
}

/** Whether every assertion that counts would pass without the mission too. A rebuilt mission cannot tell. */
export function showsNothingNew(mission: Mission): boolean {
  const counted = mission.plan.contract.assertions.filter(({ id }) => !mission.validation.waivers.has(id));
  return (
    !mission.notes.rebuilt && counted.length > 0 && counted.every(({ id }) => assertionProof(mission, id) === 'kept')
  );
}
