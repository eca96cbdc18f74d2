import assert from 'node:assert/strict';
import fc from 'fast-check';
import { reverseEdit } from '../snapshots/reverse-edit';

const reverse = (...texts) => reverseEdit(...texts.map((text) => Buffer.from(text)))?.toString();

describe("taking an agent's edit out of a file that has other changes", () => {
  for (const [name, before, after, present, expected] of [
    ['keeps a line added right below it', 'a\n', 'a\nagent\n', 'a\nagent\nowner\n', 'a\nowner\n'],
    ['keeps a line added right above it', 'a\nb\n', 'a\nB\n', 'a\nowner\nB\n', 'a\nowner\nb\n'],
    ['keeps a line added where it removed one', 'a\nb\nc\n', 'a\nc\n', 'a\nowner\nc\n', 'a\nb\nowner\nc\n'],
    ['keeps CRLF', 'a\r\n', 'a\r\nagent\r\n', 'owner\r\na\r\nagent\r\n', 'owner\r\na\r\n'],
    ['does not join two lines', 'a', 'b\n', 'b\nowner\n', 'a\nowner\n'],
    ['changes nothing if it is gone already', 'a\nb\nc\n', 'A\nb\nc\n', 'a\nb\nC\n', 'a\nb\nC\n'],
    ['gives up on the same line', 'a\n', 'agent\n', 'agent and owner\n', undefined],
    ['gives up on a line among its own', 'a\n', 'a\n1\n2\n', 'a\n1\nowner\n2\n', undefined],
    ['gives up on a binary file', '\0\n', '\0\nagent\n', 'owner\n\0\nagent\n', undefined],
  ]) {
    it(name, () => assert.equal(reverse(before, after, present), expected));
  }

  it("never drops a line that is not the agent's", () => {
    const edits = fc.array(fc.tuple(fc.nat(12), fc.nat(2), fc.boolean()), { maxLength: 4 });
    const edited = (lines, changes, who) =>
      changes.reduce(
        (all, [at, cut, adds], index) => all.toSpliced(at, cut, ...(adds ? [`${who}${index}\n`] : [])),
        lines,
      );
    const property = fc.property(edits, edits, (agents, owners) => {
      const before = Array.from({ length: 10 }, (_, index) => `line${index}\n`);
      const after = edited(before, agents, 'agent');
      const present = edited(after, owners, 'owner');
      const result = reverse(before.join(''), after.join(''), present.join(''));
      fc.pre(result !== undefined);
      assert.doesNotMatch(result, /agent/);
      for (const line of present.filter((each) => !each.startsWith('agent'))) assert.ok(result.includes(line), line);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
