import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { KIRO, OPENSPEC, PRD, RALPH, SPEC_KIT, TASK_MASTER } from '../../../../test/support/other-plans';
import { file, readClean } from '../../../../test/support/plan-files';
import { scratchFolder } from '../../../../test/support/scratch';
import { describeProblem } from '../../../lib/source-file';
import { writeContract } from '../model/files/contract';
import { withOwnerEdits, withRequirements, withTasks } from '../model/imported/merge';
import { otherToolsPlan } from '../model/imported/recognise';
import { openPlan } from '../run/start-from-plan';

const open = (files, path = '') => openPlan(join(scratchFolder(files), path), undefined);
const claims = ({ requirements }) =>
  requirements.map(({ id, kind, title }) => `${id}${kind ? ` ${kind}` : ''}: ${title}`);
const work = ({ tasks }) =>
  tasks.map(({ id, status, cites, dependsOn }) => [id, status, cites.join(), dependsOn.join()]);
const ALL = { 'spec-kit': SPEC_KIT, kiro: KIRO, openspec: OPENSPEC, taskmaster: TASK_MASTER, ralph: RALPH, prd: PRD };

describe("another tool's plan", () => {
  it("reads spec-kit's requirements and scenarios, and no example, struck line or mention", () => {
    const plan = open(SPEC_KIT);
    assert.deepEqual(claims(plan), [
      'FR-001 keep: It MUST have one button',
      'FR-002: (new) It MUST dim',
      'US1.1: **Given** it is dark, **When** I press, **Then** it shines',
      'US1.2: **Given** it shines, **When** I press, **Then** it is dark',
    ]);
    assert.equal(plan.requirements[0].description, '- on the base');
    assert.deepEqual(work(plan), [
      ['T001', 'completed', 'FR-001', ''],
      ['T002', 'pending', 'US1.1,US1.2', 'T001'],
    ]);
    assert.match(plan.goal.text, /^# Desk lamp\n\nLight for late work[^]*non-goals[^]*Colours[^]*SC-001: Nine in ten/);
    assert.match(plan.warnings.join(), /tasks.md:12: 1 checklist item/);
  });

  it("reads Kiro's criteria, ranges of citations, and subtasks that are not indented", () => {
    const plan = open(KIRO);
    assert.deepEqual(claims(plan), [
      '1.1 keep: THE lamp SHALL have a base',
      '2.1: WHEN pressed THEN it SHALL shine',
      '2.2: WHEN held THEN it SHALL dim:',
      '2.3: THE lamp SHALL have a label',
    ]);
    assert.deepEqual(work(plan), [
      ['1', 'completed', '1.1', ''],
      ['2', 'in_progress', '2.1,2.2', ''],
      ['3', 'pending', '', ''],
    ]);
    assert.equal(plan.goal.title, 'Carry out the plan for lamp');
    assert.match(plan.tasks[1].details, /\[x\] 2.1 Buy wire/);
  });

  it("reads a Kiro bugfix without the defect's clauses", () => {
    const text =
      '# Bugfix Requirements Document\n### Current Behavior (Defect)\n1.1 It hums\n### Expected Behavior (Correct)\n' +
      '2.1 It SHALL be quiet\n2.2 It SHALL be cool\n### Unchanged Behavior\n3.1 It SHALL CONTINUE TO shine\n';
    assert.deepEqual(claims(open({ 'bugfix.md': text })), [
      '2.1: It SHALL be quiet',
      '2.2: It SHALL be cool',
      '3.1 keep: It SHALL CONTINUE TO shine',
    ]);
  });

  it("keeps OpenSpec's scenarios inside their requirement, and finds the change from any of its files", () => {
    const plan = open(OPENSPEC, 'openspec/changes/add-lamp/specs/lamp/spec.md');
    assert.deepEqual(claims(plan), ['REQ-1: Light', 'REQ-2: No longer holds, since it is removed: Candle']);
    assert.match(plan.requirements[0].description, /SHALL shine[^]*Scenario: Pressed[^]*it shines$/);
    assert.deepEqual([plan.goal.title, plan.overview.nonGoals, plan.tasks.length], ['Add a lamp', ['Colours'], 2]);
  });

  it("reads Task Master's current tag, and Ralph's stories by priority", () => {
    const tagged = open(TASK_MASTER);
    assert.deepEqual(claims(tagged), ['TASK-1 keep: Base']);
    assert.deepEqual(work(tagged), [
      ['1', 'completed', 'TASK-1', ''],
      ['2', 'pending', '', '1'],
      ['3', 'cancelled', '', ''],
    ]);
    assert.match(tagged.warnings.join(), /Only the tag "lamp" is read/);
    assert.deepEqual(claims(open(RALPH)), ['US-001.1 keep: It builds', 'US-002.1: It shines', 'US-002.2: It builds']);
  });

  it("takes a PRD's requirements and never its tables, and leaves prose to Master", () => {
    assert.deepEqual(claims(open(PRD)), [
      'FR-1: It has one button',
      'FR-1a: The button is round',
      'US-001.1: It shines',
    ]);
    const numbered = '# Lamp\n## 4. Functional Requirements\n### Light\n1. It shines\n### Base\n1. It stands\n';
    assert.deepEqual(claims(open({ 'a.md': numbered }, 'a.md')), ['FR-1: It shines', 'FR-2: It stands']);
    const tickets = '## Constraints\n- FR-1: On\n- JIRA-204: a\n- JIRA-311: b\n- JIRA-312: c\n';
    assert.deepEqual(claims(open({ 'a.md': tickets }, 'a.md')), ['FR-1: On']);
    const text = '# Lamp\n\n## Features\n\n- Bright\n- Cheap';
    const prose = open({ 'a.md': text }, 'a.md');
    assert.deepEqual([prose.requirements, prose.goal.text], [[], text]);
    assert.deepEqual(open({ 'a.md': '# Lamp\n\nScope: src/lamp/' }, 'a.md').goal.scope.allow, []);
  });

  it('puts requirements that have no ids in the goal, and says so', () => {
    const text = [
      '# Lamp\n## Requirements\n### Functional Requirements\n- FR-1: It shines',
      '### Non-Functional Requirements\n#### Power\n1. It uses 5 W\n## Acceptance Criteria\n- [ ] It survives a fall',
      '## Future Requirements\n- It sings\n## Non-Goals\n### Legal requirements\n- A permit',
    ].join('\n');
    const plan = open({ 'a.md': text }, 'a.md');
    assert.deepEqual(claims(plan), ['FR-1: It shines']);
    assert.match(
      plan.goal.text,
      /## Non-Functional Requirements[^]*5 W\n\n## Acceptance Criteria\n\n.*a fall\n\n## Con/,
    );
    assert.deepEqual(
      plan.warnings.map((each) => /a\.md:\d+: Nothing under ".*"/.exec(each)[0]),
      ['a.md:5: Nothing under "Non-Functional Requirements"', 'a.md:8: Nothing under "Acceptance Criteria"'],
    );
  });

  it('keeps both requirements of a repeated id, and names the line of each mistake', () => {
    const twice = open({ 'spec.md': '- FR-1: One\n- FR-1: Two\n' });
    assert.deepEqual(claims(twice), ['FR-1: One', 'FR-1-2: Two']);
    assert.match(twice.warnings[0], /spec.md:2: An earlier requirement/);
    assert.match(open({ 'tasks.json': { tasks: [{ id: 1, dependencies: [9] }] } }).warnings[0], /1 waits for "9"/);
    for (const [files, message] of [
      [{ 'spec.md': '- FR-1: One\n\n```\n- FR-2: Two\n' }, /spec.md:3: This code block is never closed/],
      [{ 'prd.json': '{"userStories": [\n{"id": "A", "passes": "maybe"}]}' }, /prd.json:2: "passes" is "maybe"/],
      [{ 'tasks.json': '{"tasks": [\n{"title": "A"}]}' }, /tasks.json:2: .* with an "id"/],
      [{ 'prd.json': '{"name": "A"}' }, /prd.json:1: This JSON has neither/],
      [{ 'spec.md': '', 'tasks.md': '- [ ] T1 One' }, /spec.md: The file is empty/],
      [{ 'prd.md': '# A lamp with one damaged \uFFFD\n\0\n' }, /prd.md:2: This line holds a NUL/],
    ])
      assert.match(open(files).problems.map(describeProblem).join(), message);
    assert.throws(() => open({ ...KIRO, ...RALPH }), /several plans.*\n.*lamp\n.*prd.json/);
    assert.throws(() => open({ 'README.md': 'Hello' }), /holds no plan/);
  });

  it('gives the agents no file behind a link', () => {
    const root = scratchFolder({ ...KIRO, 'private.md': 'Not for agents.' });
    symlinkSync(join(root, 'private.md'), join(root, '.kiro/specs/lamp/link.md'));
    assert.deepEqual(openPlan(root, undefined).pages, ['design.md', 'requirements.md', 'tasks.md']);
  });

  for (const [format, files] of Object.entries(ALL)) {
    it(`finds ${format} from the top folder, loses nothing in a contract, and refuses it as a contract`, () => {
      const { overview, requirements, source } = open(files);
      assert.equal(overview.format, format);
      assert.deepEqual(readClean('contract', writeContract(requirements)).contract.assertions, requirements);
      for (const each of source.files.filter(({ role }) => role === 'requirements'))
        assert.match(otherToolsPlan({ ...each, name: each.name.replace(/.*\./, 'a.') })[0].message, /--plan/);
    });
  }

  it('does not take a contract for a plan', () => {
    for (const text of [
      '# Contract from the PRD\n### VAL-1: On\n',
      '- FR-1: On\n- FR-2: Off\n',
      '{"features": [], "tasks": []}',
    ])
      assert.deepEqual(otherToolsPlan(file('a', text)), []);
  });

  it('lets only the owner drop or reword a requirement', () => {
    const plan = open(KIRO);
    const first = withRequirements(plan, [{ id: '2.1', title: 'Less', description: 'Less', check: 'a' }], []);
    const second = withRequirements(plan, [{ id: '2.2', title: '', check: 'b' }], first);
    assert.deepEqual(claims({ requirements: second }), claims(plan));
    assert.deepEqual(
      second.map(({ check }) => check),
      [undefined, 'a', 'b', undefined],
    );
    assert.throws(() => withRequirements(plan, [{ id: '2.9', title: '' }], []), /2.9 is not one of the plan's/);
    const edited = withOwnerEdits(plan, [{ ...second[1], title: 'It glows' }]);
    assert.deepEqual(claims({ requirements: withRequirements(edited, [], []) }), ['2.1: It glows']);
  });

  it('puts each open task in one feature, and no finished one', () => {
    const plan = open(KIRO);
    const feature = (id, tasks, fulfills = []) => ({
      id,
      milestone: 'm',
      description: id,
      expectedBehavior: [],
      fulfills,
      tasks,
    });
    const described = (...written) => withTasks(plan, written).features.map(({ description }) => description);
    const done = 'Done before this mission: Cast the base';
    assert.deepEqual(described(feature('a', []), feature('b', ['1..3'])), [done, 'a', 'b (Tasks: 2, 3)']);
    assert.deepEqual(described(feature('a', []), feature('b', [], ['2.1'])), [done, 'a', 'b (Tasks: 2, 3)']);
    assert.throws(() => described(feature('a', ['1'])), /no open task/);
    assert.throws(() => described(feature('a', ['2']), feature('b', ['2'])), /in two features/);
    assert.throws(() => described(feature('a', ['44'])), /not a task/);
    assert.throws(() => described(), /work left/);
  });
});
