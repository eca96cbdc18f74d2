// Runs the tests: all of them, or the parts that are named as arguments. It ends with the number that passed and failed.
const { spawn } = require('node:child_process');
const { stripVTControlCharacters } = require('node:util');

const PARALLEL = 'mocha --parallel --require test/support/open-missions.ts';
const UNIT = '"src/**/!(*.e2e).test.ts" "test/project/*.test.ts"';
const PREPARE = ['tsx test/editor/prepare.ts', 'npm run --silent package'];

const FAILURE_CHARACTERS = 5000;

/** Each part is a list of commands that run one after another. */
const PARTS = {
  static: ['npm run --silent lint', 'npm run --silent types', 'npm run --silent layers'],
  core: [`${PARALLEL} "test/missions/*.test.ts" "src/**/*.e2e.test.ts" ${UNIT}`],
  editor: [
    // host.test.ts runs the files of test/editor/host inside the editor.
    'mocha --timeout 600000 --ignore "test/editor/host/**" "test/editor/**/*.test.ts"',
    // The editor's language is fixed when it starts, so this one needs a process of its own.
    'mocha --timeout 600000 test/editor/chinese.ts',
  ],
  soak: ['tsx test/soak/main.ts --quick --seed 1'],
  package: ['mocha --timeout 900000 "test/package/*.test.ts"'],
};

const QUICK = `${PARALLEL} --reporter dot --ignore src/platform/workspace/test/browser.test.ts ${UNIT} "src/features/{development,planning}/test/{develop,plan}.e2e.test.ts"`;

/** Stages run in order, and the lists of commands within one side by side. */
function stagesFor(names) {
  if (names.join() === 'quick') return [[['npm run --silent build']], [[QUICK]]];
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown) {
    console.error(`There is no part "${unknown}". The parts are: ${Object.keys(PARTS).join(', ')}.`);
    process.exit(2);
  }
  const chosen = (...parts) =>
    parts.filter((part) => names.length === 0 || names.includes(part)).map((part) => PARTS[part]);
  // The package's tests build dist/ again, so nothing that uses it may run beside them.
  // The soak mounts and fills disks, and kills processes at random moments, so no other missions run beside it.
  return [[PREPARE], chosen('core', 'editor'), chosen('soak', 'static'), chosen('package')];
}

/** Prints the command's output as it comes if `isLive`, and otherwise leaves that to the caller. */
function run(command, isLive) {
  const startedAt = performance.now();
  const child = spawn(command, { shell: true, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output += text;
      if (isLive) process.stdout.write(text);
    });
  }
  return new Promise((resolve) =>
    child.on('close', (code) => {
      const seconds = Math.round((performance.now() - startedAt) / 1000);
      resolve({ command, hasPassed: code === 0, seconds, output });
    }),
  );
}

/** The first list prints as it goes, and the others when all have ended. */
async function runStage(lists) {
  const results = await Promise.all(
    lists.map(async (commands, index) => {
      const ofList = [];
      for (const command of commands) ofList.push(await run(command, index === 0));
      return ofList;
    }),
  );
  for (const { output } of results.slice(1).flat()) process.stdout.write(output);
  return results.flat();
}

/** Reads mocha's summary. A command that fails without one, such as the linter, counts as one failure. */
function countsOf({ output, hasPassed }) {
  const text = stripVTControlCharacters(output);
  const count = (word) => Number(new RegExp(`^ {2}(\\d+) ${word}\\b`, 'm').exec(text)?.[1] ?? 0);
  return { passed: count('passing'), failed: hasPassed ? 0 : count('failing') || 1, skipped: count('pending') };
}

/** Mocha's list of failures, or the end of another command's output. A CI service may keep only the last lines of a log. */
function failuresOf({ command, output }) {
  const text = stripVTControlCharacters(output);
  const start = text.search(/^ {2}\d+ failing$/m);
  return `\n${command}\n${start < 0 ? text.slice(-FAILURE_CHARACTERS) : text.slice(start, start + FAILURE_CHARACTERS)}`;
}

async function main() {
  const [setUp, ...stages] = stagesFor(process.argv.slice(2));
  const results = await runStage(setUp);
  if (results.every(({ hasPassed }) => hasPassed)) for (const stage of stages) results.push(...(await runStage(stage)));

  for (const result of results.filter(({ hasPassed }) => !hasPassed)) console.log(failuresOf(result));
  for (const { command, hasPassed, seconds } of results)
    console.log(`${hasPassed ? 'ok    ' : 'FAILED'} ${String(seconds).padStart(4)} s  ${command}`);
  const total = (key) => results.reduce((sum, result) => sum + countsOf(result)[key], 0);
  console.log(`${total('passed')} passed, ${total('failed')} failed, ${total('skipped')} skipped`);
  if (total('failed') > 0) process.exitCode = 1;
}

void main();
