import { handoff, inTurn, write } from './missions';

const testOf = (name, ...cases) =>
  `const assert = require('node:assert/strict');
const { test } = require('node:test');
const rates = require('../src/rates');
${cases.map(([key, value]) => `test('${name} ${key}', () => assert.equal(rates.${key}, ${value}));\n`).join('')}`;
const rates = (values) => `module.exports = ${JSON.stringify(values)};\n`;

const REASON = 'Raise the rates\n\nThe goal asks for new rates, so the old expectations cannot hold.';

/** The work of the mission's first milestone, which changes an old test in each of two files. */
export const RAISES = [
  write('src/rates.js', rates({ food: 9, books: 5, post: 4 })),
  write('tests/tax.test.js', testOf('tax on', ['food', 9], ['books', 5])),
  write('tests/post.test.js', testOf('price of', ['post', 4])),
  handoff('Raise the rates'),
  handoff(REASON),
];
export const WRITES_NOTE = [write('note.txt', 'ok\n'), handoff('Add the note')];
export const RESTORES_POST = [
  write('src/rates.js', rates({ food: 9, books: 5, post: 3 })),
  write('tests/post.test.js', testOf('price of', ['post', 3])),
];
/** Changes a second old test in a file that `RAISES` changed. */
export const RAISES_BOOKS = [
  write('src/rates.js', rates({ food: 9, books: 6, post: 3 })),
  write('tests/tax.test.js', testOf('tax on', ['food', 9], ['books', 6])),
];

/** A mission of two milestones, in which Development makes these moves. */
export function ratesMission(...moves) {
  return {
    files: {
      'src/rates.js': rates({ food: 7, books: 5, post: 3 }),
      'tests/tax.test.js': testOf('tax on', ['food', 7], ['books', 5]),
      'tests/post.test.js': testOf('price of', ['post', 3]),
      '.agent/services.yaml': { commands: { test: 'node --test' } },
    },
    plan: {
      contract:
        '### VAL-1: Food is taxed more\nCheck: `node --test tests/tax.test.js tests/post.test.js`\n\n### VAL-2: There is a note\nCheck: `test -f note.txt`\n',
      features: [
        { id: 'rates', milestone: 'm1', description: 'Raise the rates.', fulfills: ['VAL-1'] },
        { id: 'note', milestone: 'm2', description: 'Write note.txt.', fulfills: ['VAL-2'] },
      ],
    },
    development: inTurn(...moves),
  };
}
