import { posix, win32 } from 'node:path';
import { findProgram, type Machine } from '../commands/shells';

export type Browser = { name: string; path: string } | { missing: string };

const VARIABLE = 'LONGHAUL_BROWSER';

const KINDS = [
  {
    name: 'Chrome',
    programs: ['google-chrome', 'google-chrome-stable', 'chrome'],
    linux: ['/opt/google/chrome/chrome'],
    darwin: 'Google Chrome',
    win32: 'Google/Chrome/Application/chrome.exe',
  },
  {
    name: 'Edge',
    programs: ['microsoft-edge', 'microsoft-edge-stable', 'msedge'],
    linux: ['/opt/microsoft/msedge/msedge'],
    darwin: 'Microsoft Edge',
    win32: 'Microsoft/Edge/Application/msedge.exe',
  },
  {
    name: 'Chromium',
    programs: ['chromium', 'chromium-browser'],
    linux: ['/usr/bin/chromium', '/usr/bin/chromium-browser', '/snap/bin/chromium'],
    darwin: 'Chromium',
    win32: 'Chromium/Application/chrome.exe',
  },
];

/**
 * Uses `LONGHAUL_BROWSER` if it is set, with no fallback. Otherwise searches the PATH, then the usual install folders.
 */
export function findBrowser(machine: Machine): Browser {
  const chosen = machine.env[VARIABLE];
  if (chosen) return chosenBrowser(chosen, machine);
  const candidates = [
    ...KINDS.flatMap(({ name, programs }) => programs.map((program) => ({ name, path: onPath(program, machine) }))),
    ...KINDS.flatMap((kind) => usualPlaces(kind, machine).map((path) => ({ name: kind.name, path }))),
  ];
  for (const { name, path } of candidates) if (path && machine.exists(path)) return { name, path };
  return { missing: `No Chrome, Edge or Chromium was found. Install one, or set ${VARIABLE} to its program.` };
}

function chosenBrowser(chosen: string, machine: Machine): Browser {
  const paths = machine.platform === 'win32' ? win32 : posix;
  const path = paths.isAbsolute(chosen) ? chosen : onPath(chosen, machine);
  if (path && machine.exists(path)) return { name: paths.basename(path), path };
  return { missing: `${VARIABLE} is "${chosen}", but there is no such program. Correct it, or unset it.` };
}

function onPath(program: string, machine: Machine): string | undefined {
  return findProgram(machine.platform === 'win32' ? program.replace(/(\.exe)?$/i, '.exe') : program, machine);
}

function usualPlaces(kind: (typeof KINDS)[number], { platform, env }: Machine): string[] {
  switch (platform) {
    case 'darwin':
      return ['/', ...(env.HOME ? [env.HOME] : [])].map((base) =>
        posix.join(base, 'Applications', `${kind.darwin}.app/Contents/MacOS`, kind.darwin),
      );
    case 'win32':
      return [env.ProgramFiles, env['ProgramFiles(x86)'], env.LOCALAPPDATA].flatMap((base) =>
        base ? [win32.join(base, kind.win32)] : [],
      );
    default:
      return kind.linux;
  }
}
