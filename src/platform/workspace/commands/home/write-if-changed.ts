import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from '../../files/attempt';

/** Writes a script or settings for commands. The file appears whole, since other missions' commands may be reading it. */
export function writeIfChanged(file: string, text: string): void {
  if (attempt(() => readFileSync(file, 'utf8')) === text) return;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.${process.pid}`, text, { mode: 0o700 });
  renameSync(`${file}.${process.pid}`, file);
}
