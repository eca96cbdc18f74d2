// Runs npm scripts side by side. The first prints as it goes, and each other one when all have ended.
const { spawn } = require('node:child_process');

function run(script, isLive) {
  const child = spawn(`npm run --silent ${script}`, { shell: true, stdio: isLive ? 'inherit' : 'pipe' });
  const chunks = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => chunks.push(chunk));
  return new Promise((resolve) =>
    child.on('close', (code) => resolve({ script, code, output: Buffer.concat(chunks) })),
  );
}

Promise.all(process.argv.slice(2).map((script, index) => run(script, index === 0))).then((results) => {
  for (const { output } of results) process.stdout.write(output);
  for (const { script } of results.filter(({ code }) => code !== 0)) {
    console.error(`"npm run ${script}" failed.`);
    process.exitCode = 1;
  }
});
