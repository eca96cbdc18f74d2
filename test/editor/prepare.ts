// Installs the programs that the tests need and npm does not bring: bubblewrap, OpenSSH, Chromium and code-server.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import {
  cachedCodeServer,
  CODE_SERVER_HOME,
  CODE_SERVER_VERSION,
  findChromium,
  findCodeServer,
  findSshd,
  onPath,
} from './support/programs';

const micromamba = process.platform === 'win32' ? undefined : onPath('micromamba');

installSystemPackages([
  ...(process.platform === 'linux' && !onPath('bwrap') ? ['bubblewrap'] : []),
  ...(process.platform === 'linux' && !findSshd() ? ['openssh-server'] : []),
  ...((micromamba || findCodeServer()) && !findChromium() ? ['chromium'] : []),
]);

if (micromamba && !cachedCodeServer()) {
  console.log(`Installing code-server ${CODE_SERVER_VERSION} into ${CODE_SERVER_HOME}...`);
  rmSync(CODE_SERVER_HOME, { recursive: true, force: true });
  const from = ['--override-channels', '-c', 'conda-forge'];
  if (!run(micromamba, 'create', '-y', '-q', '-p', CODE_SERVER_HOME, ...from, `code-server=${CODE_SERVER_VERSION}`)) {
    rmSync(CODE_SERVER_HOME, { recursive: true, force: true });
    fail('micromamba could not install code-server.');
  }
}

function installSystemPackages(packages) {
  if (packages.length === 0) return;
  const names = packages.join(' and ');
  if (!onPath('apt-get')) fail(`The tests need ${names}. Install that with your system's package manager.`);
  if (process.getuid?.() !== 0) fail(`The tests need ${names}. Run: sudo apt-get install -y ${packages.join(' ')}`);
  console.log(`Installing ${names}...`);
  // One source that cannot be reached fails the update, and need not fail the install.
  run('apt-get', 'update', '-qq');
  if (!run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', ...packages)) {
    fail(`apt-get could not install ${names}.`);
  }
  // The package turns the system's server on. The tests start one of their own, on loopback.
  if (packages.includes('openssh-server')) {
    for (const unit of ['ssh.socket', 'ssh.service']) {
      for (const verb of ['disable', 'stop']) spawnSync('systemctl', [verb, unit], { stdio: 'ignore' });
    }
    spawnSync('service', ['ssh', 'stop'], { stdio: 'ignore' });
  }
}

function run(program, ...args) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(program, args, { env, stdio: ['ignore', 'ignore', 'inherit'] }).status === 0;
}

function fail(message) {
  console.error(message);
  process.exit(1);
}
