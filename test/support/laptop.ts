import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { Transform } from 'node:stream';
import { findSshd } from '../editor/support/programs';
import { CLI } from './cli';
import { scratchFolder, scratchRepository, until, writeFiles } from './scratch';
import { freePort } from './server';

const quoted = (...words) => words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');

/**
 * A repository as if on another machine. Its executor sees it at `seenAs`, in a mount namespace of its own. For
 * everybody else that folder is empty, so a runner that takes the path for a local one finds nothing there.
 */
export function laptopWith(files = {}) {
  const [root, seenAs, home] = [scratchRepository(files), scratchFolder(), scratchFolder()];
  const variables = ['env', `HOME=${home}`, `XDG_DATA_HOME=${home}/data`, `PATH=${process.env.PATH}`];
  const mounts = ['bwrap', '--dev-bind', '/', '/', '--bind', root, seenAs, '--chdir', seenAs];
  const longhaul = (...args) => quoted(...variables, ...mounts, process.execPath, CLI, ...args);
  return { root, seenAs, home, longhaul, command: longhaul('executor', seenAs) };
}

/** The variables that make a runner read these machines. */
export function withMachines(machines) {
  return { XDG_CONFIG_HOME: scratchFolder({ 'longhaul/machines.yaml': machines }) };
}

/** A real sshd on loopback, with keys and settings of its own, behind a cable that can be pulled. */
export async function startSshd({ roundTripMs = 0 } = {}) {
  const folder = scratchFolder();
  const file = (name) => join(folder, name);
  for (const key of ['host', 'user']) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file(key)]);
  const port = await freePort();
  writeFiles(folder, {
    known_hosts: `laptop ${readFileSync(file('host.pub'))}`,
    sshd_config: [
      `ListenAddress 127.0.0.1:${port}`,
      `HostKey ${file('host')}`,
      `AuthorizedKeysFile ${file('user.pub')}`,
      `SetEnv HOME=${folder}`,
      // Any variable that the client has would arrive.
      'AcceptEnv *',
      'AuthenticationMethods publickey',
      'KexAlgorithms curve25519-sha256',
      'DisableForwarding yes',
      'PermitUserRC no',
      'StrictModes no',
      'PidFile none',
    ].join('\n'),
  });
  // Run by root, it wants the folder that its service would have made.
  if (userInfo().uid === 0) mkdirSync('/run/sshd', { recursive: true, mode: 0o755 });
  const sshd = spawn(findSshd(), ['-D', '-e', '-f', file('sshd_config')], { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  sshd.stderr.on('data', (text) => (log += text));
  await until(() => /Server listening/.test(log) || sshd.exitCode !== null, 'sshd');
  if (sshd.exitCode !== null) throw new Error(`sshd did not start: ${log}`);

  const cable = await cableTo(port, roundTripMs / 2);
  const options = [
    'BatchMode=yes',
    'IdentitiesOnly=yes',
    'IdentityAgent=none',
    'HostKeyAlias=laptop',
    'GlobalKnownHostsFile=/dev/null',
    `UserKnownHostsFile=${file('known_hosts')}`,
    'SendEnv=OPENAI_*',
  ].flatMap((option) => ['-o', option]);
  const ssh = ['ssh', '-F', '/dev/null', '-i', file('user'), '-p', String(cable.port), ...options, '127.0.0.1'];
  return {
    cable,
    through: (command) => quoted(...ssh, command),
    close() {
      cable.close();
      sshd.kill();
    },
  };
}

async function cableTo(port, delayMs) {
  const sockets = new Set();
  let isPlugged = true;
  const server = createServer({ noDelay: true }, (near) => {
    if (!isPlugged) return near.destroy();
    const far = connect({ port, host: '127.0.0.1', noDelay: true });
    for (const socket of [near, far]) sockets.add(socket.on('error', () => undefined));
    near.pipe(delayed(delayMs)).pipe(far).pipe(delayed(delayMs)).pipe(near);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const pull = () => {
    isPlugged = false;
    for (const socket of sockets) socket.destroy();
  };
  return {
    port: server.address().port,
    pull,
    plug: () => (isPlugged = true),
    /** The open connections carry nothing more, and neither end is told. */
    mute: () => sockets.forEach((socket) => socket.unpipe()),
    close() {
      pull();
      server.close();
    },
  };
}

/** Each chunk comes out so much later, and holds up none behind it. */
function delayed(milliseconds) {
  const later = (action) => (milliseconds > 0 ? setTimeout(action, milliseconds) : action());
  return new Transform({
    transform(chunk, _, next) {
      later(() => this.push(chunk));
      next();
    },
    flush: (done) => later(done),
  });
}
