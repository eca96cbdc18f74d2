import type { Verdict } from './evidence';
import type { Mission, Validation } from './mission';
import { assertionsToJudge } from './validation';

/**
 * What stands of a reviewer's verdict, or what it lacks. Only evidence that this review gathered counts, and
 * assertions that it was not asked about are left out, so that it can never overrule a check.
 */
export function admitVerdict(
  mission: Mission,
  validation: Validation,
  claimed: Verdict,
): { verdict: Verdict } | { lacks: string[] } {
  const gathered = (cited: string[]): string[] =>
    [...new Set(cited.flatMap((text) => text.toUpperCase().match(/\bE\d+\b/g) ?? []))].filter((id) =>
      validation.gathered.has(id),
    );
  const lacks: string[] = [];
  const assertions = assertionsToJudge(mission, validation).flatMap(({ id }) => {
    const said = claimed.assertions.filter((judgement) => judgement.id === id);
    const judgement = said.find(({ passed }) => !passed) ?? said[0];
    if (!judgement) {
      lacks.push(`${id} is not judged. Try it with shell, then list it under assertions.`);
      return [];
    }
    const evidence = gathered(judgement.evidence);
    if (judgement.passed && evidence.length === 0) {
      lacks.push(`${id} cannot pass without evidence from this review. Try it with shell, and cite the result's id.`);
    }
    return [{ ...judgement, evidence }];
  });
  const findings = claimed.findings.map((finding) => ({ ...finding, evidence: gathered(finding.evidence) }));
  return lacks.length > 0 ? { lacks } : { verdict: { assertions, findings } };
}
