import { isOption, setOf } from './words';

/** Programs that cannot write a file or run another program, whatever their arguments. */
const ALWAYS_READ_ONLY =
  setOf(`ls cat head tail wc grep egrep fgrep echo pwd true false : test [ [[ cd pushd popd which type
  basename dirname realpath readlink stat du df cut tr nl tac rev paste comm join column fold expand seq sleep expr
  diff cmp od hexdump strings md5sum sha1sum sha256sum sha512sum shasum cksum jq uname whoami id nproc ps pgrep pidof
  exit return break continue wait shift`);

const ADDRESS = String.raw`(?:\d+|\$|/(?:[^/\\\n[]|\\.|\[[^\]/\\\n]{1,40}\])*/)`;
const SED_STEP = new RegExp(
  String.raw`^ ?(?:${ADDRESS}(?:, ?(?:${ADDRESS}|\+\d+))? ?)?(?:[pdq=]|s/(?:[^/\\\n[]|\\.|\[[^\]/\\\n]{1,40}\])*/(?:[^/\\\n]|\\.)*/[gipI\d]*)?$`,
);

/** For each program that can also write or run things, a test for the arguments with which it is read-only. */
const READ_ONLY_FORMS = new Map<string, (args: string[]) => boolean>([
  ['rg', without('', ['pre', 'hostname-bin'])],
  ['fd', without('xX', ['exec', 'exec-batch'])],
  ['sort', without('o', ['output', 'compress-program'])],
  ['tree', without('oR')],
  ['file', without('C', ['compile'])],
  ['base64', without('o', ['output'])],
  ['printf', ([first]) => !first?.startsWith('-v')],
  ['date', (args) => args.every((arg) => /^(\+|-u$|-R$|-I|--utc$|--iso)/.test(arg))],
  ['uniq', (args) => args.filter((arg) => arg === '-' || !arg.startsWith('-')).length < 2],
  ['set', (args) => args.length > 0 && args.every((arg) => /^([-+][euxo]+|pipefail|errexit|nounset)$/.test(arg))],
  ['command', ([first]) => first === '-v' || first === '-V'],
  ['sed', isPrintingSed],
]);

const TOOLCHAINS = setOf('node npm pnpm yarn bun deno python python3 pip pip3 cargo rustc ruby java gcc make');

/** True if the command only reads. Pass false for `areArgumentsExact` if shell expansion may change the arguments. */
export function isReadOnly([program = '', ...args]: string[], areArgumentsExact: boolean): boolean {
  if (ALWAYS_READ_ONLY.has(program)) return true;
  if (program === 'printf' && args[0]?.startsWith('%')) return true;
  if (!areArgumentsExact) return false;
  if (TOOLCHAINS.has(program)) return args.length === 1 && args[0] === '--version';
  return READ_ONLY_FORMS.get(program)?.(args) ?? false;
}

function without(letters: string, names: string[] = []): (args: string[]) => boolean {
  return (args) => !args.some((arg) => isOption(arg, letters, names));
}

/** A sed script can write files and run programs, so only the plain forms of printing and replacing pass. */
function isPrintingSed(args: string[]): boolean {
  const [script, ...files] = args.filter((arg) => !/^(-[nEr]+|--quiet)$/.test(arg));
  return !!script?.split(';').every((step) => SED_STEP.test(step)) && !files.some((file) => file.startsWith('-'));
}
