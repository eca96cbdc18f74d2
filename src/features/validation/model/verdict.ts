import { type Evidence, type Finding, succeeded, type Validator, type Verdict } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import type { Assertion, Surface } from '../../../core/plan';
import type { Validation } from '../schema/state';
import { assertionsToJudge, assertionsToRetry } from './checks';
import type { InterimResults } from './early-review';

/** The evidence that an assertion on some surface needs in order to pass. */
interface Need {
  isMet(cited: Evidence[]): boolean;
  /** A description that follows the word "needs" in a sentence. */
  what: string;
}

const hasCommand = (cited: Evidence[]): boolean => cited.some(({ kind }) => kind === 'command');

const NEEDS: Record<Surface, Need> = {
  cli: { isMet: hasCommand, what: 'a command with its exit code and output, from shell' },
  data: { isMet: hasCommand, what: 'a query with its result, from shell' },
  api: {
    isMet: (cited) => cited.some((each) => each.kind === 'http' && succeeded(each)),
    what: 'a request with its status and body, from the http tool',
  },
  ui: {
    isMet: (cited) => cited.some((each) => each.kind === 'browser' && succeeded(each) && (each.interactions ?? 0) > 0),
    what: 'a visit with the browser tool whose steps all worked, and that really clicked or typed',
  },
  flow: {
    isMet: (cited) => cited.length >= 3,
    what: 'at least three results, each with its own id: the state before, the action, and the state after it with any side effects',
  },
};

/**
 * Whether a result can count as evidence. A timeout, a command that only prints, and a program that the shell could not
 * run (exit code 126 or 127) cannot.
 */
function showsSomething({ kind, command, exitCode, timedOut }: Evidence): boolean {
  if (kind !== 'command') return exitCode === 0;
  return (
    !timedOut && exitCode !== 126 && exitCode !== 127 && !/^(true|:|(echo|printf)\b[^|&;$`<\n]*)$/.test(command.trim())
  );
}

/** Describes the evidence that an assertion needs. Undefined if it names no surface, so that any evidence will do. */
export function requiredEvidence({ surface }: Assertion): string | undefined {
  return surface && NEEDS[surface].what;
}

/** Explains why the evidence with these ids is not enough to pass the assertion. Undefined if it is enough. */
export function evidenceShortfall(
  mission: Mission,
  { gathered }: Validation,
  assertion: Assertion,
  ids: string[],
): string | undefined {
  const cited = ids
    .filter((id) => gathered.has(id))
    .flatMap((id) => mission.evidence.get(id) ?? [])
    .filter(showsSomething);
  const { id, surface } = assertion;
  const need = surface && NEEDS[surface];
  if (cited.length === 0) {
    return `${id} cannot pass without evidence from this review, and a command that is missing or only prints is none. Try it${need ? `, with ${need.what}` : ''}, and cite the result's id.`;
  }
  return need && !need.isMet(cited) ? `${id} is about the ${surface} surface, so it needs ${need.what}.` : undefined;
}

/**
 * Checks a validator's verdict, and returns either its valid part or what it lacks. Only evidence from this review
 * counts. Assertions that the validator was not asked about are dropped, so that it can never overrule a check. One
 * that it was asked to try with other inputs, and showed to fail, becomes a finding.
 */
export function admitVerdict(
  mission: Mission,
  validation: Validation,
  validator: Validator,
  claimed: Verdict,
  interim?: InterimResults,
): { verdict: Verdict } | { lacks: string[] } {
  const gathered = (cited: string[]): string[] =>
    [...new Set(cited.flatMap((text) => text.toUpperCase().match(/\bE\d+\b/g) ?? []))].filter((id) =>
      validation.gathered.has(id),
    );
  const lacks: string[] = [];
  const asked = validator === 'behaviour' ? assertionsToJudge(mission, validation) : [];
  const assertions = asked.flatMap((assertion) => {
    const said = claimed.assertions.filter((judgement) => judgement.id === assertion.id);
    const judgement = said.find(({ passed }) => !passed) ?? said[0];
    if (!judgement) {
      lacks.push(`${assertion.id} is not judged. Try it, then list it under assertions.`);
      return [];
    }
    const evidence = gathered(judgement.evidence);
    const lack = judgement.passed ? evidenceShortfall(mission, validation, assertion, evidence) : undefined;
    if (lack) lacks.push(lack);
    return [{ ...judgement, evidence }];
  });
  const retried = (validator === 'scrutiny' ? assertionsToRetry(mission, validation, interim) : []).flatMap(({ id }) =>
    claimed.assertions
      .filter((judgement) => judgement.id === id)
      .map((each) => ({ ...each, evidence: gathered(each.evidence) })),
  );
  const shown = retried.filter(({ evidence }) =>
    evidence.flatMap((id) => mission.evidence.get(id) ?? []).some(showsSomething),
  );
  const findings: Finding[] = [
    ...claimed.findings.map((finding) => ({ ...finding, evidence: gathered(finding.evidence) })),
    ...shown
      .filter(
        ({ passed, evidence }) =>
          !passed && !claimed.findings.some((each) => gathered(each.evidence).some((id) => evidence.includes(id))),
      )
      .map(({ id, reason, evidence }) => ({
        kind: 'defect' as const,
        text: `${id} fails with other inputs: ${reason}`,
        evidence,
      })),
  ];
  const otherInputs = shown.filter(({ passed }) => passed).map(({ id, evidence }) => ({ id, evidence }));
  const verdict = { assertions, findings, cleared: claimed.cleared, ...(otherInputs.length > 0 && { otherInputs }) };
  return lacks.length > 0 ? { lacks } : { verdict };
}
