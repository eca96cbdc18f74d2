import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { win32 } from 'node:path';
import { appliesOnly, linuxOnly, needsSandbox } from '../../../../test/support/skips';
import { findSandbox } from '../commands/sandbox';
import { seatbeltProfile } from '../commands/seatbelt';
import { findShells, thisMachine } from '../commands/shells';
import { supervisorScript } from '../commands/supervisor';
import { isTransientLock } from '../files/bytes';
import { extendedSyntax, utf8Locale } from '../files/grep';
import { nameProblem, pathIn, spelling } from '../files/paths';
import { settingsOf } from '../snapshots/store';

const machine = (platform: NodeJS.Platform, env: NodeJS.ProcessEnv, ...files: string[]) => ({
  platform,
  env,
  exists: (path: string) => files.includes(path),
});

describe('differences between platforms', () => {
  const wsl = 'C:\\Windows\\System32';
  const gitBash = 'D:\\Git\\bin\\bash.exe';
  const table: [string, () => unknown, unknown][] = [
    ['a Git Bash path on Windows', () => spelling('/c/repo/a', 'win32'), 'c:/repo/a'],
    ['a long path on Windows', () => spelling('\\\\?\\C:\\repo', 'win32'), 'C:/repo'],
    ['a one-letter folder on Linux', () => spelling('/c/repo\\a', 'linux'), '/c/repo/a'],
    ['a stream name on Windows', () => !!nameProblem('a.txt:stream', 'win32'), true],
    ['a final dot on Windows', () => !!nameProblem('locked.', 'win32'), true],
    ['a colon on Linux', () => !!nameProblem('a:b', 'linux'), false],
    ['a device on Linux', () => !!nameProblem('Com1.txt', 'linux'), true],
    ['a name that only starts like a device', () => !!nameProblem('console.ts', 'win32'), false],
    ['a locked file on Windows', () => isTransientLock('EPERM', 'win32'), true],
    ['a denied file on Linux', () => isTransientLock('EPERM', 'linux'), false],
    ['the locale on macOS', () => utf8Locale('darwin'), 'en_US.UTF-8'],
    ['modes on Windows', () => settingsOf('win32').includes('core.fileMode=false'), true],
    ['bash', () => findShells(machine('darwin', { PATH: '.:/opt' }, 'bash', '/opt/bash')).shell, '/opt/bash'],
    ['no bash', () => findShells(machine('linux', { PATH: '/bin' })).shell, '/bin/sh'],
    [
      "Git Bash before WSL's",
      () =>
        findShells(
          machine('win32', { PATH: `${wsl};D:\\Git\\cmd` }, `${wsl}\\bash.exe`, 'D:\\Git\\cmd\\git.exe', gitBash),
        ),
      { sh: 'D:\\Git\\bin\\sh.exe', shell: '/usr/bin/bash' },
    ],
    [
      'Git Bash off the PATH',
      () => findShells(machine('win32', { ProgramFiles: 'D:\\' }, gitBash)).sh,
      'D:\\Git\\bin\\sh.exe',
    ],
    [
      'a git without PCRE',
      () => extendedSyntax('(?i)(?:a|b)\\d+?[\\w-]\\S\\.\\\\d'),
      ['-E', '-i', '-e', '(a|b)[0-9]+[[:alnum:]_-][^[:space:]]\\.\\\\d'],
    ],
  ];
  for (const [name, actual, expected] of table) it(name, () => assert.deepEqual(actual(), expected));

  it('gives one path for every Windows spelling of a file', () => {
    const pathOf = (written: string) =>
      pathIn('C:\\Repo', win32.resolve('C:\\Repo', spelling(written, 'win32')), 'win32');
    const inside = [
      'src\\a',
      '.\\src/a',
      'x\\..\\src\\a',
      'C:\\Repo\\src\\a',
      'c:/repo/src/a',
      '/c/Repo/src/a',
      '\\\\?\\c:\\Repo\\src\\a',
    ];
    for (const written of inside) assert.equal(pathOf(written), 'src/a', written);
    for (const written of ['D:\\Repo\\a', 'C:\\Repo2\\a', '..\\a', '\\\\host\\share\\a', '\\\\.\\nul']) {
      assert.equal(pathOf(written), undefined, written);
    }
  });

  it("refuses each of Windows' reserved names", () => {
    for (const name of ['nul', 'NUL.tar.gz', 'nul ', 'con', 'prn', 'aux.c', 'COM9', 'lpt¹', 'CONOUT$', '.git ', 'a?']) {
      assert.ok(nameProblem(name, 'win32'), name);
    }
  });

  it("turns the sandbox's rules into a profile for macOS", () => {
    const rules = [
      [
        'writable',
        '/r',
        '(allow file-read-data file-write* (subpath "/r"))',
        '(allow network-outbound (remote unix-socket (subpath "/r")))',
      ],
      [
        'hidden',
        '/s',
        '(deny file-read-data file-write* (subpath "/s"))',
        '(deny network-outbound (remote unix-socket (subpath "/s")))',
      ],
      [
        'secret',
        '/r/"\\',
        '(deny file-read-data file-write* (subpath "/r/\\"\\\\"))',
        '(deny network-outbound (remote unix-socket (subpath "/r/\\"\\\\")))',
      ],
      [
        'read-only',
        '/r/src/pay',
        '(allow file-read-data (subpath "/r/src/pay"))',
        '(deny file-write* (subpath "/r/src/pay"))',
      ],
    ] as const;
    assert.deepEqual(seatbeltProfile(rules.map(([access, path]) => ({ access, path }))).split('\n'), [
      ...['(version 1)', '(allow default)', '(deny file-write*)', '(allow file-write* (subpath "/dev"))'],
      ...['(deny process-info-pidinfo)', '(allow process-info-pidinfo (target same-sandbox))'],
      '(deny sysctl-read (sysctl-name-prefix "kern.procargs"))',
      ...rules.flatMap(([, , ...lines]) => lines),
      '(deny file-write-unlink (literal "/r/src"))',
    ]);
  });

  it('reports a sandbox whose probe command fails as missing', async function () {
    appliesOnly(this, 'on systems other than macOS', process.platform !== 'darwin');
    assert.match(JSON.stringify(await findSandbox(machine('darwin', {}))), /missing.*sandbox-exec cannot start/);
  });

  it('says what is missing', async () => {
    assert.throws(() => findShells(machine('win32', {})), /Install Git for Windows/);
    assert.match(JSON.stringify(await findSandbox(machine('win32', {}))), /missing.*only on Linux and macOS/);
    assert.match(JSON.stringify(await findSandbox(machine('linux', {}))), /missing.*not installed/);
  });

  it('says that the sandbox cannot close the network without nsenter', async function () {
    linuxOnly(this);
    await needsSandbox(this);
    const exists = (path: string) => !path.endsWith('/nsenter') && existsSync(path);
    assert.match((await findSandbox({ ...thisMachine(), exists })).cannotCloseNetwork, /nsenter.*"util-linux"/);
    assert.deepEqual(await findSandbox(), { name: 'bubblewrap' });
  });

  it('has a supervisor for Windows that a POSIX shell can parse, and that MSYS neither cuts nor changes', () => {
    const script = supervisorScript('win32', 1, { hasInput: true, keepsChildren: true });
    execFileSync('sh', ['-n'], { input: script });
    assert.ok(script.length < 8000 && !script.includes('\\\\'));
  });
});
