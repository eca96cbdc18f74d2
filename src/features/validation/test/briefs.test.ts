import assert from 'node:assert/strict';
import { advance, journal, NO_TEST_CHANGES, plan } from '../../../../test/support/played-journal';
import { runKey } from '../../../core/evidence';
import { describeGoal } from '../../../engine/owner-messages';
import { recap } from '../../context/run/recap';
import { missingToolMessages } from '../../development/run/missing-tools';
import { sliceBrief } from '../../development/run/slice-brief';
import { planningBrief } from '../../planning/run/planning-brief';
import { assertionsToRetry, firstPathOf } from '../model/checks';
import { describeTrace } from '../run/describe-trace';
import { behaviourBrief, inspectionBrief, scrutinyBrief } from '../run/review-brief';
import { ShownPages } from '../run/shown-pages';

const WORK = { changes: [], diff: '' };

/** A mission whose first milestone has passed, and whose second has not begun. */
function afterFirstMilestone() {
  const played = journal({ provisional: true });
  while (!played.mission.validation.sealed.has('m1')) advance(played);
  const { mission } = played;
  const [validation] = mission.validation.history;
  const reviews = () => [
    scrutinyBrief(mission, validation, WORK),
    inspectionBrief(mission, [mission.slices[0]], WORK),
    behaviourBrief(mission, validation, false),
  ];
  return { ...played, validation, reviews };
}

describe('what the agents are told', () => {
  it('gives every reviewer the backlog, in a line each', () => {
    const { record, reviews } = afterFirstMilestone();
    const text = `Names are not\ntrimmed. ${'More detail follows, at a length that no reviewer needs '.repeat(5)}.`;
    record({ type: 'slice_inspected', slice: 'S1', findings: [{ kind: 'defect', text, evidence: [], backlog: true }] });
    for (const brief of reviews())
      assert.match(brief, /in the backlog.*\n- F1, defect: Names are not trimmed\. More detail.{100,180}…\n\n/);
  });

  it('tells the tester to use the services, since other ports are refused', () => {
    const { mission } = afterFirstMilestone();
    mission.plan.project.services = [{ name: 'web', port: 8744 }];
    const brief = behaviourBrief(mission, mission.validation.history.at(-1), true);
    assert.match(brief, /- web: http:\/\/localhost:8744\nUse these, and no server of your own/);
  });

  it('quotes a milestone, and cuts a later feature between words', () => {
    const { mission, reviews } = afterFirstMilestone();
    mission.features[1].description = 'seventy '.repeat(50).replace('seventy', 'six');
    assert.match(reviews()[0], /^# Review of milestone "m1"[^]*\n- b: six( seventy)+ …\n/);
  });

  it('tells only Development that a check must fail first, and that a milestone has passed', () => {
    const { mission, reviews } = afterFirstMilestone();
    for (const assertion of mission.plan.contract.assertions) assertion.kind = 'new';
    const [first, second] = mission.features.map((feature) => sliceBrief(mission, feature, () => ''));
    assert.match(second, /must fail on the old files[^]*Milestone "m1" has passed\./);
    assert.doesNotMatch(first, /has passed/);
    assert.doesNotMatch(reviews().join(), /must fail/);
  });

  it('asks for other inputs only where the check ran tests', () => {
    const { mission, validation } = afterFirstMilestone();
    validation.experiments.tests = { ...NO_TEST_CHANGES, testFiles: ['a.test.js'] };
    const [result] = validation.trials;
    const isAsked = (command, testsPassed) => {
      validation.trials = [{ ...result, trial: { ...result.trial, command }, testsPassed }];
      return assertionsToRetry(mission, validation).length > 0;
    };
    assert.deepEqual(
      [isAsked('grep Usage README.md'), isAsked('vitest', 2), isAsked('node a.test.js')],
      [false, true, true],
    );
  });

  it("says why the final trial leaves assertions out, and nothing to Acceptance of the owner's folder", () => {
    const { mission, validation } = afterFirstMilestone();
    assert.match(behaviourBrief(mission, { ...validation, milestone: null }, false), /decided by their checks/);
    assert.match(describeGoal(mission, 'development'), /owner's own folder/);
    assert.doesNotMatch(describeGoal(mission, 'acceptance'), /owner's own folder/);
  });

  it('does not call a command that did not exist yet an old failure', async () => {
    const { mission } = afterFirstMilestone();
    mission.plan.project = { ...plan.project, commands: { build: 'make', test: 'npm test' } };
    const { runs } = mission.validation.baseline;
    runs.set(runKey({ command: 'make' }), { id: 'E8', exitCode: 2 });
    runs.set(runKey({ command: 'npm test' }), { id: 'E9', exitCode: 254, missing: true });
    const told = await Promise.all(recap(mission, () => '').map((message) => message.text()));
    assert.match(told.join(), /before the mission began: build \(E8\)\./);
  });

  it('shows the results that exist to the reviewers, to Master, to a fix and to a new conversation', async () => {
    const { mission, validation, reviews } = afterFirstMilestone();
    mission.plan.project = { ...plan.project, commands: { lint: 'lint', test: 'jest' } };
    const evidence = { id: 'E9', exitCode: 1, faults: ['a.test.js > rounds'], partial: true };
    const trial = { kind: 'command', subject: 'test', command: 'jest' };
    validation.trials.push({ trial, outcome: 'failed_before', testsPassed: 12, evidence });
    const result =
      /- test fails as it did before .*`jest`\. 12 tests passed\. Only the tests .* See E9: a\.test\.js > rounds\./;
    const [scrutiny, , behaviour] = reviews();
    for (const brief of [scrutiny, behaviour]) assert.match(brief, result);

    mission.validation.rehearsal = { trials: [{ trial, evidence: 'E9', passed: false }] };
    assert.match(planningBrief(mission, [], ''), /run already\n- Failed: test \(E9\)/);

    const fix = mission.features[1];
    validation.end.failures = [{ kind: 'finding', subject: 'a.js', text: 'Wrong.', evidence: [] }];
    assert.doesNotMatch(
      sliceBrief(mission, fix, () => ''),
      result,
    );
    mission.fixes.set(fix.id, validation.end.failures);
    assert.match(
      sliceBrief(mission, fix, () => ''),
      new RegExp(`${result.source}\n- The checks of VAL-`),
    );

    mission.validation.baseline.runs.set(runKey(trial), evidence).set(runKey({ command: 'lint' }), { exitCode: 0 });
    const told = await Promise.all(recap(mission, () => '').map((message) => message.text()));
    assert.match(told.join(), /passed before .*: lint\.\n.*failed already .*: test \(E9: a\.test\.js > rounds\)/);
  });

  it("puts a browser step's changes and downloads below it", () => {
    const downloads = [{ name: 'a.csv', size: 8, text: 'a,b\n1,2\n' }];
    const steps = [{ text: 'click Export', change: { added: 'status: Saved', removed: '' }, downloads }];
    assert.match(
      describeTrace({ steps, after: '', url: '/', problems: [] }),
      /1\. click Export\n {3}New: status: Saved\n {3}Downloaded "a.csv", 8 bytes:\n {3}> a,b\n {3}> 1,2\n\n/,
    );
  });

  it('leaves out of a page the lines that an earlier, whole page has', () => {
    const page = (total) =>
      [...[...'abcdefghi'].map((name) => `- button "Add item ${name}"`), `- status: ${total}`].join('\n');
    const pages = new ShownPages();
    assert.equal(pages.show(page(0), 'E1'), page(0));
    assert.equal(pages.show(page(0), 'E2'), '[The same as E1]');
    for (const id of ['E3', 'E4'])
      assert.equal(
        pages.show(page(1), id),
        '- button "Add item a"\n[7 lines as in E1]\n- button "Add item i"\n- status: 1',
      );
    assert.equal(pages.show('- heading "Another page"', 'E5'), '- heading "Another page"');
  });

  it('shows the tester the page that the assertions name', () => {
    const pathIn = (description, surface = 'ui') => firstPathOf([{ title: 'It works', description, surface }]);
    assert.deepEqual(
      ['At /game/ cards show.', 'Open `/a/b.html`.', 'It is on /cart.', 'On /orders/:id', 'Yes and/or no'].map((each) =>
        pathIn(each),
      ),
      ['/game/', '/a/b.html', '/cart', '/', '/'],
    );
    assert.equal(pathIn('At /api/orders', 'api'), '/');
  });

  it('says what each check covers, which old tests changed, and how to see the old files', () => {
    const { mission, validation, reviews } = afterFirstMilestone();
    const { trial } = validation.trials.find((each) => each.trial.kind === 'assertion');
    const assertion = mission.plan.contract.assertions.find(({ id }) => id === trial.subject);
    Object.assign(assertion, { title: 'It adds', description: 'One and one make two.' });
    mission.validation.place = { kind: 'checkout' };
    validation.experiments.tests = { ...NO_TEST_CHANGES, editedTestFiles: ['a.py'], extendedTestFiles: ['a.py'] };
    trial.command = 'node add.js';
    assert.match(reviews()[0], /\(It adds\) passed.*\. Check: node add\.js\n[^]*git show longhaul\/base:PATH/);
    assert.doesNotMatch(reviews()[0], /a\.py/);

    trial.command = 'python - <<END\nimport add\nEND';
    mission.validation.place = { kind: 'folder' };
    validation.experiments.tests.extendedTestFiles = [];
    assert.match(reviews()[0], /\(It adds\) passed.*\. One and one make two\. \(recall[^]*weakened\na\.py/);
    assert.doesNotMatch(reviews()[0], /git show/);
  });

  it("names an assignment's docs along with its source", () => {
    const { mission } = afterFirstMilestone();
    const feature = { ...mission.features[1], description: 'Change a.py, docs/use.rst and HISTORY.rst.' };
    assert.match(
      sliceBrief(mission, feature, () => ''),
      /names: a\.py, docs\/use\.rst, HISTORY\.rst/,
    );
  });

  it('tells Development of the install in the clean checkout only when it lacks a tool', () => {
    const { mission } = afterFirstMilestone();
    mission.validation.place = { kind: 'checkout' };
    mission.plan.project = { ...plan.project, commands: { install: 'pip install -r dev.txt' } };
    const told = (output) => missingToolMessages(mission, [{ id: 'E1' }], () => output).map((each) => each.text());
    for (const output of ['python: No module named sphinx', 'sh: 1: black: not found'])
      assert.match(told(output).join(), /clean checkout after `pip install -r dev\.txt`/);
    assert.deepEqual(told("GET /a: not found\nCannot find module './new'"), []);
    mission.validation.place.skipsInstall = true;
    assert.deepEqual(told('sh: 1: black: not found'), []);
  });
});
