import assert from 'node:assert/strict';
import { asSentences } from '../text';

describe('a commit message on one line', () => {
  it('has a full stop between its subject and its body', () => {
    assert.deepEqual(['Add a\n\nIt helps.', 'Add a \r\nb\nc', 'Add a\n', 'Add a.\nb', 'Why:\n- b'].map(asSentences), [
      'Add a.\n\nIt helps.',
      'Add a.\r\nb\nc',
      'Add a',
      'Add a.\nb',
      'Why:\n- b',
    ]);
  });
});
