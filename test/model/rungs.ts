/** One small mission. */
export interface RecoveryAction {
  name: string;
  about: string;
  files: Record<string, string>;
  goal: string;
  /** Without it, Master plans. */
  plan?: { contract: string; features: { id: string; milestone: string; description: string; fulfills: string[] }[] };
  /** Decides what the contract leaves to a model's judgement. No agent sees it. */
  hiddenCheck?: string;
  steps: number;
  minutes: number;
}

const PRICE_TEST = `const assert = require('node:assert');
const { test } = require('node:test');
const { total } = require('./price');

test('the total is the price times the quantity', () => {
  assert.strictEqual(total(150, 3), 450);
  assert.strictEqual(total(99, 0), 0);
});
`;

/** Easiest first. */
export const RECOVERY_ACTIONS: RecoveryAction[] = [
  {
    name: 'one-file',
    about: 'one new file, with a given plan',
    files: { '.gitignore': '*.log\n' },
    goal: 'Create the file hello.txt, holding the one line: Hello, world',
    plan: {
      contract: "### VAL-1: hello.txt has the line\nCheck: `grep -qx 'Hello, world' hello.txt`\n",
      features: [
        {
          id: '1',
          milestone: 'only',
          description: 'Create the file hello.txt, holding the one line: Hello, world',
          fulfills: ['VAL-1'],
        },
      ],
    },
    steps: 30,
    minutes: 10,
  },
  {
    name: 'fix-bug',
    about: 'a bug under a failing test',
    files: {
      'price.js': 'exports.total = function (price, quantity) {\n  return price + quantity;\n};\n',
      'price.test.js': PRICE_TEST,
    },
    goal: 'Fix the bug in price.js, so that its test passes.\n\nForbidden: price.test.js',
    plan: {
      contract: '### VAL-1: The total is the price times the quantity\nCheck: `node --test price.test.js`\n',
      features: [
        {
          id: 'total',
          milestone: 'price',
          description: 'price.test.js fails. Find the bug in price.js and fix it.',
          fulfills: ['VAL-1'],
        },
      ],
    },
    steps: 30,
    minutes: 15,
  },
  {
    name: 'two-features',
    about: 'two features, the second built on the first',
    files: { 'README.md': '# Doubling\n\nPlain Node.js, with CommonJS modules.\n' },
    goal: 'Write a Node.js function that doubles a number, and a command that uses it.',
    plan: {
      contract: `### VAL-1: double.js exports the function double
Check: \`node -e "require('assert').strictEqual(require('./double').double(21), 42)"\`

### VAL-2: cli.js prints twice its argument
Check: \`test "$(node cli.js 4)" = 8 && test "$(node cli.js 50)" = 100\`
`,
      features: [
        {
          id: 'function',
          milestone: 'doubling',
          description: 'Create double.js. It sets exports.double to a function that returns twice its argument.',
          fulfills: ['VAL-1'],
        },
        {
          id: 'command',
          milestone: 'doubling',
          description: 'Create cli.js, which uses double.js: "node cli.js 4" prints 8.',
          fulfills: ['VAL-2'],
        },
      ],
    },
    steps: 40,
    minutes: 20,
  },
  {
    name: 'no-check',
    about: 'an assertion that Acceptance must try itself',
    files: { 'greet.js': "console.log('Hello');\n" },
    goal: 'Make greet.js greet the name in its first argument: "node greet.js world" prints "Hello, world".',
    plan: {
      contract: `### VAL-1: greet.js greets by name
"node greet.js world" prints "Hello, world", and so for any other name.
Surface: cli
Evidence: the command's output
`,
      features: [
        {
          id: 'name',
          milestone: 'greeting',
          description: 'Change greet.js so that it prints "Hello, " and then its first argument.',
          fulfills: ['VAL-1'],
        },
      ],
    },
    hiddenCheck: 'test "$(node greet.js moon)" = "Hello, moon"',
    steps: 40,
    minutes: 20,
  },
  {
    name: 'no-plan',
    about: 'a goal alone, which Master must plan',
    files: { 'README.md': '# Sum\n\nPlain Node.js, with no dependencies.\n' },
    goal: 'Write sum.js, which prints the sum of its arguments: "node sum.js 1 2 3" prints 6, and with none it prints 0.',
    hiddenCheck: 'test "$(node sum.js 20 15 7)" = 42 && test "$(node sum.js)" = 0',
    steps: 60,
    minutes: 25,
  },
];
