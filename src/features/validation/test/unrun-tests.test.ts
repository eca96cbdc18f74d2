import assert from 'node:assert/strict';
import { unrunTests } from '../model/unrun-tests';

describe('Test files in a project with no test command of its own', () => {
  const RUBY = ['lib/till.rb', 'spec/spec_helper.rb', 'spec/till_spec.rb', 'spec/tax_spec.rb'];
  const checked = (paths, check, output = '') => unrunTests(paths, [], [{ check, run: { tests: [], output } }])?.text;

  it('are a problem if no check runs them', () => {
    assert.match(checked(RUBY, 'rspec spec/till_spec.rb'), /no check runs 1 test file \(spec\/tax_spec\.rb\)/);
    for (const path of ['tests/TillTest.php', 'Till.Tests/TillTests.cs', 'test/sum.sh', 't/sum.t'])
      assert.match(checked([path], 'test -f done.txt'), /1 test file/);
  });

  it('are none if a check runs them all, or if they are only data', () => {
    assert.equal(checked(RUBY, 'rspec', '3 examples, 0 failures\n'), undefined);
    for (const check of ['rspec spec', 'ruby spec/*_spec.rb', 'sh tests/run.sh'])
      assert.equal(checked(RUBY, check), undefined, check);
    assert.equal(checked(['fixtures/cart.json', 'vendor/x/x_test.go'], 'test -f done.txt'), undefined);
  });

  it('are a problem if the command that Master adds names only some of them', () => {
    const added = (command) => unrunTests(RUBY, [{ name: 'test', command }], [])?.kind;
    assert.equal(added('rspec spec/till_spec.rb'), 'fewer_tests');
    assert.equal(added('bundle exec rake test'), undefined);
  });
});
