import assert from 'node:assert/strict';
import { isTainted } from '../../features/scope/model/fence/policy';

describe("what the project's commands write", () => {
  it("spoils a reviewer's result only if the mission worked on it, or the command names it", () => {
    const mission = {
      fence: { generatedPaths: new Set(['target/', 'coverage.xml', 'src/a.js']) },
      development: { touched: new Set(['src/a.js']) },
    };
    const spoils = (path, command = 'mvn test') => isTainted(mission, [{ path, kind: 'modified' }], { command });
    assert.deepEqual(
      ['target/new/report.txt', 'coverage.xml', 'src/a.js', 'src/b.js'].map((path) => spoils(path)),
      [false, false, true, true],
    );
    assert.equal(spoils('coverage.xml', 'echo 100 > coverage.xml'), true);
    assert.equal(isTainted(mission, [{ path: 'coverage.xml', kind: 'modified' }]), true);
  });
});
