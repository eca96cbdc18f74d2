import { isFailed, type Report, type ReportedTest } from './report';

export const MAVEN_REPORTS = '**/{surefire,failsafe}-reports/TEST-*.xml';

/** Adds to Maven's JUnit reports what they leave out: modules that did not build, and tests that never ran. */
export function readMaven({ tests, gaps }: Report, output: string, poms: { path: string; text: string }[]): Report {
  const unbuilt = [...output.matchAll(/Failed to execute goal \S+?:(?:compile|testCompile) .*?on project ([\w.-]+)/g)];
  // A value in the POM wins over the property that the hooks set.
  const stopping = poms.find(({ text }) => /<skipAfterFailureCount>\s*[^0\s]/.test(text));
  const hasSkipped = tests.some(isFailed) && tests.some(({ outcome }) => outcome === 'skipped');
  return {
    tests: [...tests, ...unbuilt.map(([, module = '']): ReportedTest => ({ titles: [module], outcome: 'failed' }))],
    gaps: [
      ...gaps,
      ...(stopping && hasSkipped
        ? [`${stopping.path} sets skipAfterFailureCount, so tests were skipped after a failure.`]
        : []),
      ...(/forked VM terminated|(error|timeout) in the fork/.test(output) ? ["Maven's test process crashed."] : []),
    ],
  };
}
