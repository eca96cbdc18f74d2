import * as z from 'zod';

import { parseJsonAs } from '../../../../lib/parse-json';
import type { Report, ReportedTest } from './report';

const Event = z.object({
  Action: z.string(),
  Package: z.string(),
  Test: z.string().optional(),
  Output: z.string().optional(),
});
type Event = z.infer<typeof Event>;

const OUTCOMES: Record<string, ReportedTest['outcome']> = { pass: 'passed', fail: 'failed', skip: 'skipped' };

/** Reads the events of `go test -json`. A package appears several times if it was run again after a panic. */
export function readGoTest(text: string): Report {
  const packages = new Map<string, Event[]>();
  for (const line of text.split('\n')) {
    // Before Go 1.24, a package that does not build gets this line and no event.
    const unbuilt = /^FAIL\t(\S+) \[(build|setup) failed\]/.exec(line)?.[1];
    const event = unbuilt ? { Action: 'fail', Package: unbuilt } : parseJsonAs(Event, line);
    if (!event) continue;
    if (!packages.has(event.Package)) packages.set(event.Package, []);
    packages.get(event.Package)?.push(event);
  }
  const reports = [...packages].map(([name, events]) => readPackage(name, events));
  return { tests: reports.flatMap(({ tests }) => tests), gaps: reports.flatMap(({ gaps }) => gaps) };
}

function readPackage(name: string, events: Event[]): Report {
  const outcomes = new Map<string, ReportedTest['outcome'] | undefined>();
  let [hasEnded, hasFailed] = [false, false];
  for (const { Action, Test, Output } of events) {
    if (Action === 'start') hasEnded = false;
    // A benchmark that passes gets no result.
    if (Action === 'run' && Test?.startsWith('Benchmark')) continue;
    if (Test === undefined) {
      hasEnded ||= Action === 'pass' || Output === 'FAIL\n';
      hasFailed ||= Action === 'fail';
    } else if (outcomes.get(Test) !== 'failed' && (Action === 'run' || Action in OUTCOMES)) {
      outcomes.set(Test, OUTCOMES[Action]);
    }
  }
  // A test that started and has no result ended the process.
  const tests = [...outcomes].map(([test, outcome = 'failed']): ReportedTest => ({ titles: [name, test], outcome }));
  if (hasFailed && !tests.some(({ outcome }) => outcome === 'failed'))
    tests.push({ titles: [name], outcome: 'failed' });
  const isCut = outcomes.size > 0 && !hasEnded;
  const gaps = isCut ? [`The tests of ${name} crashed, and the rest of them did not run.`] : [];
  return { tests: tests.map((test) => ({ ...test, package: name })), gaps };
}
