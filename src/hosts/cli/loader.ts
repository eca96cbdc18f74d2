import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { compiledCode, keepCompiledCode } from './compiled-code';

/** The length and a hash of the bundle of main.ts, which the build puts at the end of this file, in a comment. */
declare const PROGRAM: { bytes: number; digest: string };

type Program = (load: NodeJS.Require, filename: string, dirname: string) => void;

// Compiling the program takes longer than most commands do, and Node 20 takes compiled code only for a Script.
const path = `${__filename}.${PROGRAM.digest}-${process.version}-${process.arch}.cache`;
const cachedData = compiledCode(path);
const script = new Script(programText(), { filename: __filename, cachedData });
keepCompiledCode(script, path, cachedData && !script.cachedDataRejected ? cachedData.length : 0);
(script.runInThisContext() as Program)(require, __filename, __dirname);

/** A comment costs Node less to pass over than a string does. The program is ASCII, and has \f for each line break. */
function programText(): string {
  const file = readFileSync(__filename);
  const start = file.indexOf(`\n//${PROGRAM.digest} `) + PROGRAM.digest.length + 4;
  const text = file.subarray(start, start + PROGRAM.bytes);
  for (let at = text.indexOf(0x0c); at >= 0; at = text.indexOf(0x0c, at)) text[at] = 0x0a;
  return text.toString('latin1');
}
