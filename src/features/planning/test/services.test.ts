import assert from 'node:assert/strict';
import { problemOf, readClean } from '../../../../test/support/plan-files';
import { UserError } from '../../../lib/user-error';
import { addToServices } from '../model/files/write-services';

const projectOf = (text: string) => readClean('services', text).project!;

describe('services.yaml', () => {
  const project = {
    commands: { test: 'true', 'test:e2e': '007' },
    services: [
      { name: 'db', start: './db', dependsOn: [] },
      { name: 'web', start: 'npm start', healthcheck: 'curl x', port: 80, dependsOn: ['db'] },
    ],
  };
  const forms: Record<string, string> = {
    maps: 'commands:\n  test: true\n  test:e2e: 007\n  lint:\nservices:\n  db:\n    start: ./db\n    stop: pkill db\n    port: null\n  web:\n    start: npm start\n    healthcheck: curl x\n    port: 80\n    depends_on: [db]',
    'tabs, other names and a title':
      'Our services\n\nCommands:\n\tTest: {cmd: "true", desc: All}\n\ttest:e2e: "007"\nServices:\n\tdb: ./db\n\tweb:\n\t\tcommand: npm start\n\t\thealth_check:\u00A0curl x\n\t\tport: "80"\n\t\tdependsOn: db',
    'lists and aliases':
      'base: &base {port: 80, start: x}\ncommands:\n  - test: true\n  - {name: "test:e2e", run: 007}\nservices:\n  - {name: db, start: ./db}\n  - <<: *base\n    name: web\n    start: npm start\n    healthcheck: {cmd: curl x}\n    depends_on: [db]',
  };
  for (const [form, text] of Object.entries(forms)) {
    it(`is read from ${form}`, () => assert.deepEqual(projectOf(text), project));
    it(`is added to when it has ${form}`, () => {
      const cache = { name: 'cache', start: 'redis', dependsOn: [] };
      const added = projectOf(addToServices(text, { commands: { test: 'make' }, services: [cache] }));
      assert.deepEqual(added, {
        commands: { ...project.commands, test: 'make' },
        services: [...project.services, cache],
      });
    });
  }

  for (const text of ['', '# nothing yet\n', 'commands:\n  # test: x\nservices: {}\n']) {
    it(`is an empty project in ${JSON.stringify(text)}, to which all can be added`, () => {
      assert.deepEqual(projectOf(text), { commands: {}, services: [] });
      const written = addToServices(text, project);
      assert.deepEqual(projectOf(written), project);
      for (const comment of text.match(/#.*/g) ?? []) assert.ok(written.includes(comment), written);
    });
  }

  it('keeps comments and other entries when it is added to', () => {
    const text =
      '# Ours\ncommands:\n  # fast\n  test: a # all\n  lint: {cmd: b, desc: Style}\n\nservices:\n  web:\n    start: c\n    stop: d\n    health_check: e\n';
    const change = {
      commands: { test: 'A', lint: 'B' },
      services: [{ name: 'web', start: 'C', healthcheck: 'E', dependsOn: [] }],
    };
    assert.equal(
      addToServices(text, change),
      text.replace(/: [abce]\b/g, (value) => value.toUpperCase()),
    );
  });

  it('only waits for a service that runs already, and reads a health check under "url"', () => {
    const text =
      'services:\n  db: {start: null, healthcheck: ping, port: 1}\n  web: {start: a, health: {url: "http://x"}}';
    assert.deepEqual(projectOf(text).services, [
      { name: 'db', start: 'true', healthcheck: 'ping', dependsOn: [] },
      { name: 'web', start: 'a', healthcheck: 'http://x', dependsOn: [] },
    ]);
  });

  it('leaves out a service that is only described, and what waits for it still starts', () => {
    const text = 'services:\n  db: {description: Hosted, port: 1, status: up}\n  web: {start: a, depends_on: [db]}';
    assert.deepEqual(projectOf(text).services, [{ name: 'web', start: 'a', dependsOn: [] }]);
  });

  it("asks a service's port for a health check that is a request, and runs no other word for nothing", () => {
    const checks = {
      'GET /up?x=1': 'http://localhost:80/up?x=1',
      '/health': 'http://localhost:80/health',
      '{path: /a/b}': 'http://localhost:80/a/b',
      'GET http://localhost/a': 'http://localhost/a',
      '/usr/bin/pg_isready': '/usr/bin/pg_isready',
      None: undefined,
    };
    for (const [written, read] of Object.entries(checks))
      assert.equal(
        projectOf(`services:\n  a:\n    start: x\n    port: 80\n    health_check: ${written}`).services[0]?.healthcheck,
        read,
      );
    assert.deepEqual(projectOf('commands:\n  lint: N/A\nservices: none'), { commands: {}, services: [] });
  });

  it('is not written over when it cannot be read', () => {
    assert.throws(() => addToServices('commands: [', project), UserError);
  });

  const problems: [string, RegExp][] = [
    ['commands:\n  test: echo a: b', /^services:2: This is not valid YAML: .*quotes/],
    ['commands:\n  test: ! grep x y', /^services:2: YAML drops the !/],
    ['commands:\n  test: [npm, test]', /^services:2: "test" must be one shell command/],
    ['commands:\n  test: a\n  test: b', /^services:3: "test" is already set on line 2/],
    ['services:\n  web: {start: a, cwd: web}', /"cwd" of "web" is not applied/],
    ['services:\n  web: {start: a, root: web}', /"root" of "web" is not applied/],
    ['services:\n  web:\n    start: a\n    health: GET /up', /^services:4: .*Give it a "port"/],
    ['comands:\n  test: a', /Did you mean "commands"/],
    ['test: a', /must be indented below "commands:"/],
    ['services:\n  db:\n    strat: a', /^services:3: "strat" is not a field of a service. Did you mean "start"/],
    ['services:\n  db:\n    start: a\n    port: 70000', /^services:4: The port of "db"/],
    [
      'services:\n  db: a\n  web:\n    start: b\n    depends_on: [bd]',
      /^services:5: .*not a service\. Did you mean "db"/,
    ],
    ['services:\n  a: {start: x, depends_on: b}\n  b: {start: x, depends_on: a}', /^services:2: .*"a" -> "b" -> "a"/],
  ];
  for (const [text, message] of problems) {
    it(`is refused in ${JSON.stringify(text)}`, () => assert.match(problemOf('services', text), message));
  }
});
