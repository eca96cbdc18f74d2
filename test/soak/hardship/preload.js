// Loaded into the CLI's process with --require. It changes nothing outside that process.
const { readFileSync, writeFileSync } = require('node:fs');

const { SOAK_CLOCK_FILE: clockFile, SOAK_MEMORY_FILE: memoryFile } = process.env;
for (const name of ['NODE_OPTIONS', 'SOAK_CLOCK_FILE', 'SOAK_MEMORY_FILE']) delete process.env[name];

if (clockFile) {
  const realNow = Date.now;
  Date.now = () => realNow() + Number(readFileSync(clockFile, 'utf8'));
  globalThis.Date = new Proxy(Date, {
    construct: (target, args) => new target(...(args.length > 0 ? args : [Date.now()])),
  });
}

if (memoryFile) process.on('exit', () => writeFileSync(memoryFile, String(peakKilobytes())));

/** On Linux, `maxRSS` starts at the size of the parent process, which here is the test with its large buffers. */
function peakKilobytes() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return Number(/^VmHWM:\s*(\d+)/m.exec(readFileSync('/proc/self/status', 'utf8'))[1]);
}
