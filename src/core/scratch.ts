const SCRATCH = [
  /\.(bak|orig|rej|tmp|temp|old|backup|sw[op]|pid|log)$|~$|^nohup\.out$|^core\.\d+$|^\.DS_Store$|\.snap\.new$/,
  /^_*(tmp|temp|scratch|untitled|foo|asdf|delete[-_]?me)\d*(\.\w+)?$|^_*(tmp|scratch)[-_.]|^temp[-_](test|script|fix|file|out)/i,
  /[-_. ](backup|bak|copy \d)\.\w+$| copy\.\w+$/,
];
/** Names that suggest a scratch file at the top of a project, though they are normal for a module further down. */
const SCRATCH_AT_TOP =
  /^((debug|repro(duce)?|try|quick[-_]?test)([-_]\w+|\d*)\.\w+|(out(put)?|test[-_]?(out(put)?|results?)|log)\.txt)$|^(tmp|temp|scratch)\//i;

/** True if a file's name suggests a temporary file that is not part of the work. */
export function hasScratchName(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return SCRATCH.some((pattern) => pattern.test(name)) || SCRATCH_AT_TOP.test(path);
}
