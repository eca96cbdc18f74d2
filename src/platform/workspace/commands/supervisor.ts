/** Passes the command to the supervisor. As an argument, it would make `pgrep -f` match the supervisor too. */
export const COMMAND_VARIABLE = 'LONGHAUL_COMMAND';
/** Passes the `PATH` for the supervisor's own tools, which run outside the sandbox. */
export const PATH_VARIABLE = 'LONGHAUL_OWN_PATH';
/** Passes the command, a space and the tag to a supervisor that was started before its command was known. */
export const COMMAND_DESCRIPTOR = 6;

export type ScriptOptions = Partial<Record<'hasInput' | 'keepsChildren' | 'endsWithOutput' | 'awaitsCommand', boolean>>;

/**
 * The shell script that leads a command's process group. It runs its arguments with the command as the last one,
 * copies the output to standard output, and prints the exit code on standard error.
 *
 * With `hasInput`, it first reads a line that `inputLine` made, which becomes the command's standard input.
 *
 * With `keepsChildren`, a command that leaves processes behind has its exit code put into the output, where
 * `exitMark` finds it. Standard error then gets the code only when they have all ended.
 *
 * `endsWithOutput` says that the output stays open while any process runs. Its end then confirms that they have all
 * ended, and the script exits without another search.
 *
 * With `awaitsCommand`, it reads the command from `COMMAND_DESCRIPTOR`, and runs nothing unless the whole of it arrives.
 *
 * A watchdog beside the command reads the rest of the input. At the first line it asks every process of the command
 * to end, and at the end of the input it kills them. The input also ends if the runner dies, for whatever reason.
 */
export function supervisorScript(
  platform: NodeJS.Platform,
  tag: number,
  { hasInput, keepsChildren, endsWithOutput, awaitsCommand }: ScriptOptions = {},
): string {
  const { mark, find, left, signal } = trackingOf(platform, tag);
  // The second look after 0.1 s keeps a child that exits just after its parent from counting as left running.
  const keep = `
  left() { ${left}; }
  if [ -n "$(left)" ] && sleep 0.1 && [ -n "$(left)" ]; then
    printf '\\000 ${tag} %s\\n' $code
    while [ -n "$(left)" ]; do sleep 0.5; done
  fi`;
  const receive = `sent=$(cat <&${COMMAND_DESCRIPTOR}); exec ${COMMAND_DESCRIPTOR}<&-
    case $sent in *' ${tag}') text=\${sent% *} ;; *) exit ;; esac; `;
  // The output goes through `cat` because Node's pipes are sockets, on which opening /dev/stderr fails.
  return `
exec 3<&0 4>&2 </dev/null 2>/dev/null
text=$${COMMAND_VARIABLE} commands_path=$PATH
PATH=\${${PATH_VARIABLE}:-$PATH}
unset ${COMMAND_VARIABLE} ${PATH_VARIABLE}
trap '' HUP INT TERM
${hasInput ? 'IFS= read -r input <&3' : ''}
members() { ${find}; }
(
  send() { ${signal}; }
  read -r line <&3
  found=$(members)
  send TERM $found
  kill -s TERM 0
  read -r line <&3
  for round in 1 2 3; do
    [ -n "$found" ] || break
    send KILL $found
    found=$(members)
  done
  kill -s KILL 0
) >/dev/null &
exec 3<&-
${hasInput ? 'printf %b "$input" |' : ''} {
  trap : HUP INT TERM
  (${awaitsCommand ? receive : ''}${mark}; PATH=$commands_path; exec "$@" "$text" 2>&1 4>&-)
  code=$?${keepsChildren ? keep : ''}
  echo $code >&4
} | cat
${keepsChildren && endsWithOutput ? 'kill -s KILL 0' : ''}
`;
}

/** Escapes text into a single line, which `printf %b` decodes. */
export function inputLine(input: string): string {
  return `${input.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('\0', '\\0000')}\n`;
}

/** The marker that precedes the exit code in the output of a command that left processes running. */
export function exitMark(tag: number): string {
  return `\0 ${tag} `;
}

/**
 * Returns this platform's shell snippets for tracking a command's processes. `mark` tags the command, `find` lists its
 * processes even if they left its group, `left` prints something if any outlive its shell, and `signal` signals them.
 */
function trackingOf(platform: NodeJS.Platform, tag: number): Record<'mark' | 'find' | 'left' | 'signal', string> {
  const kill = 'kill -s "$@"';
  // Selects the group's orphaned processes. The columns are the process id, its parent and its group.
  const orphans = `awk -v group=$$ '$3 == group && $2 == 1 && $1 != group'`;
  const processes = 'ps -A -o pid= -o ppid= -o pgid=';
  switch (platform) {
    case 'linux':
      // The tag is stored as the file lock limit, which has no effect, is inherited, and can be read from /proc.
      return {
        mark: `ulimit -S -w ${tag} || ulimit -S -x ${tag}`,
        // A zombie with no other thread is left out. Where nothing reaps it promptly, it would be looked for again.
        find: `for file in $(grep -ls '^Max file locks  *${tag} ' /proc/[0-9]*/limits); do
          folder=\${file%/*}; read -r stat <$folder/stat; set -- $folder/task/*
          case $#\${stat##*\\)} in '1 Z'*) ;; *) echo \${folder##*/} ;; esac
        done`,
        // The sandbox's own first process does not count.
        left: `for id in $(members); do read -r _ name _ </proc/$id/stat && [ "$name" != '(bwrap)' ] && echo $id; done`,
        signal: kill,
      };
    case 'win32':
      // Git Bash's signals do not reach the children of a Windows program, so each such program is ended as a tree.
      return {
        mark: ':',
        find: `ps | awk -v group=$$ '$3 == group && $NF !~ /^.usr.bin./ { print $4 }'`,
        left: `ps | ${orphans}`,
        signal: 'shift; for id; do taskkill //T //F //PID "$id"; done',
      };
    default:
      return {
        mark: ':',
        find: `${processes} | awk -v group=$$ '${DESCENDANTS}'`,
        left: `${processes} | ${orphans}`,
        signal: kill,
      };
  }
}

/** An awk program that prints the processes outside the group that have an ancestor in it. */
const DESCENDANTS = `
{ parent[$1] = $2; inside[$1] = ($3 == group) }
END {
  for (id in parent) {
    for (up = id; up > 1 && !inside[up]; ) up = (up in parent) ? parent[up] : 0
    if (up > 1 && !inside[id]) print id
  }
}`;
