import type { Finding } from './evidence';
import type { Mission } from './mission';
import { isShown } from './validation';

/** What Acceptance holds against the work: its doubts, and what it has shown in the latest review. */
export function openFindings({ validations }: Mission): Finding[] {
  const verdicts = validations.flatMap(({ verdict }) => verdict ?? []);
  return verdicts.flatMap((verdict) =>
    verdict.findings.filter((finding) => !isShown(finding) || verdict === verdicts.at(-1)),
  );
}
