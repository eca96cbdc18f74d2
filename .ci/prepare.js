// Builds Longhaul when npm packs it or installs it from a folder or a git URL. Needs nothing but Node.
const { spawnSync } = require('node:child_process');
const { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } = require('node:fs');
const { join, sep } = require('node:path');
const { name } = require('../package.json');

const root = join(__dirname, '..');

function run(script, env) {
  // Standard output is npm's, where "npm pack" prints the package's name.
  const { status } = spawnSync(process.execPath, [script], { cwd: root, env, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * In a global install from git, npm links the package's folder to its temporary clone, unpacks through that link and
 * then deletes the clone (https://github.com/npm/cli/issues/3692). This gives it back an empty folder to unpack into.
 */
function unlinkTemporaryClone({ npm_config_global_prefix: prefix, npm_config_cache: cache }) {
  if (!prefix || !cache || !existsSync(cache) || !root.startsWith(realpathSync(cache) + sep)) return;
  const folder = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!existsSync(folder) || !lstatSync(folder).isSymbolicLink() || realpathSync(folder) !== root) return;
  unlinkSync(folder);
  mkdirSync(folder);
}

// A global install fetches none of the build's packages.
if (!existsSync(join(root, 'node_modules/esbuild'))) {
  const local = { npm_config_global: 'false', npm_config_location: 'project', npm_config_include: 'dev' };
  run('.ci/install.js', { ...process.env, ...local });
}
run('esbuild.js', process.env);
unlinkTemporaryClone(process.env);
