import { isFailed } from '../match-tests';
import type { Report, ReportedTest } from './report';

export const MAVEN_REPORTS = '**/{surefire,failsafe}-reports/TEST-*.xml';

/** Whether Maven ran, for when it was not started through the PATH. */
export function showsMaven(command: string, output: string): boolean {
  return (
    /\bmvnw?\b/.test(command) || /^\[INFO\] Scanning for projects|^(\[\w+\] )?Tests run: \d+, Failures/m.test(output)
  );
}

/** Adds to Maven's JUnit reports what they leave out: modules that did not build, and tests that never ran. */
export function readMaven({ tests, gaps }: Report, output: string, poms: { path: string; text: string }[]): Report {
  const unbuilt = [...output.matchAll(/Failed to execute goal \S+?:(?:compile|testCompile) .*?on project ([\w.-]+)/g)];
  // A value in the POM wins over the property that the hooks set.
  const stopping = poms.find(({ text }) => /<skipAfterFailureCount>\s*[^0\s]/.test(text));
  const hasSkipped = tests.some(isFailed) && tests.some(({ outcome }) => outcome === 'skipped');
  const hasUnreported = output.includes('There are test failures') && tests.length > 0 && !tests.some(isFailed);
  return {
    tests: [...tests, ...unbuilt.map(([, module = '']): ReportedTest => ({ titles: [module], outcome: 'failed' }))],
    gaps: [
      ...gaps,
      ...(hasUnreported ? ['Maven says that tests failed, but its reports name none.'] : []),
      ...(stopping && hasSkipped
        ? [`${stopping.path} sets skipAfterFailureCount, so tests were skipped after a failure.`]
        : []),
      ...(/forked VM terminated|(error|timeout) in the fork/.test(output) ? ["Maven's test process crashed."] : []),
    ],
  };
}
