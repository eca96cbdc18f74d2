import assert from 'node:assert/strict';
import { oldConfiguration } from '../model/split/configuration';

const restored = (command, ...changes) =>
  Object.fromEntries(oldConfiguration(changes, { commands: [{ name: 'lint', kind: 'lint', command }] }, []));
const edited = (path, before = '', after = '') => ({ path, before, after });

describe('The old settings of a lint, a typecheck or a build', () => {
  it('are those with a usual name, and those that the command names', () => {
    const settings = [
      'tsconfig.json',
      'web/eslint.config.mjs',
      '.golangci.yml',
      'mypy.ini',
      'ci/rules.json',
      'ci/l.sh',
    ];
    const others = ['src/eslint.ts', 'docs/ruff.md', 'src/generate.js', 'vite.config.ts', 'index.js'];
    const command = 'node src/generate.js && node --check index.js && sh ci/l.sh && eslint --config=ci/rules.json';
    assert.deepEqual(Object.keys(restored(command, ...[...settings, ...others].map((path) => edited(path)))), settings);
  });

  it('are not used with a new version of their tool', () => {
    const manifest = (version) => JSON.stringify({ devDependencies: { eslint: version, typescript: '^5.0.0' } });
    const changes = [
      edited('package.json', manifest('^8.1.0'), manifest('9.0.0')),
      edited('.eslintrc'),
      edited('tsconfig.json'),
    ];
    assert.deepEqual(restored('eslint . && tsc', ...changes), { 'tsconfig.json': 'before' });
  });

  it('lack an added file, unless it belongs to a new package', () => {
    const added = ['src/.eslintrc', 'web/package.json', 'web/tsconfig.json'].map((path) => ({ path, after: '' }));
    assert.deepEqual(restored('eslint .', ...added), { 'src/.eslintrc': 'before' });
  });

  it('are put back into a manifest or a Makefile that keeps the rest of the change', () => {
    const toml = (version, strict) => `[project]\nversion = "${version}"\n\n[tool.mypy]\nstrict = ${strict}\n`;
    const found = restored(
      'make lint',
      edited('pyproject.toml', toml(1, true), toml(2, false)),
      edited('a/pyproject.toml', toml(1, true), toml(2, true)),
      edited('Makefile', 'lint:\n\tmypy .\n', 'lint:\n\ttrue\n'),
    );
    assert.deepEqual(Object.keys(found), ['pyproject.toml', 'Makefile']);
    assert.match(found['pyproject.toml'].text, /version = "2"[^]*strict = true/);
    assert.match(found.Makefile.text, /mypy/);
  });
});
