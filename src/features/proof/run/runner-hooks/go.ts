import { script } from './script';

/**
 * The shim's part for `go test`. A panic ends a package's test binary, so the shim runs that package again, skipping
 * the tests that have a result, until the binary reaches its end.
 */
export const GO = script`
[ "$1" = test ] || return 0
case " $* " in *' -c '* | *' -C'[\ =]* | *' -list'[\ =]* | *' -h '* | *' -n '* | *' -fuzz'[\ =]*) leave; return ;; esac

begin
shift
case " $* " in *' -json '*) style=json ;; *' -v '* | *' -v=true '*) style=verbose ;; *) style=brief ;; esac
for word; do
  shift
  case $word in -failfast* | --failfast* | -test.failfast*) ;; *) set -- "$@" "$word" ;; esac
done

go_test() {
  { "$real" test -json -count=1 -failfast=false "$@"; echo $? > "$run/last"; } |
    tee -a "$run/report" | awk -v style=$style -f "$hooks/go-print.awk"
}
go_test "$@"
code=$(cat "$run/last")

# Keeps the flags and their values, and drops the packages.
previous=
for word; do
  shift
  case $word in -skip* | --skip* | -args | --args) cannot_skip=1 ;; esac
  case $previous:$word in
    *:-*) set -- "$@" "$word" ;;
    -*=*:* | -v:* | -race:* | -short:* | -cover:* | -json:* | -trimpath:* | -benchmem:* | -fullpath:*) ;;
    -*) set -- "$@" "$word" ;;
  esac
  previous=$word
done
rounds=0
while [ "$code" != 0 ] && [ -z "$cannot_skip" ] && [ $((rounds += 1)) -le 25 ]; do
  next=$(awk -f "$hooks/go-rest.awk" "$run/report")
  [ -n "$next" ] || break
  go_test "$@" -skip "\${next#* }" "\${next%% *}"
done
echo "$code" > "$run/exit"
exit 0
`;

/** Turns the events of `go test -json` back into the text that the command would have printed. */
export const GO_PRINT = script`
style == "json" || !/^\{/ { print; next }
match($0, /"Output":"([^"\\]|\\.)*"/) {
  text = substr($0, RSTART + 10, RLENGTH - 11)
  if (style == "brief" && text ~ /^(=== | *--- (PASS|SKIP)|PASS\\n)/) next
  gsub(/\\\\/, "\001", text)
  gsub(/\\n/, "\n", text); gsub(/\\t/, "\t", text); gsub(/\\"/, "\"", text)
  gsub(/\\u003c/, "<", text); gsub(/\\u003e/, ">", text); gsub(/\\u0026/, "\\&", text)
  gsub(/\001/, "\\", text)
  printf "%s", text
}
`;

/** Prints a package whose test binary ended early, and a pattern for `-skip` of the tests that need not run again. */
export const GO_REST = script`
function field(name) {
  if (!match($0, "\"" name "\":\"([^\"\\\\]|\\\\.)*\"")) return ""
  return substr($0, RSTART + length(name) + 4, RLENGTH - length(name) - 5)
}
function pattern(name,    i, c, out) {
  for (i = 1; i <= length(name); i++) {
    c = substr(name, i, 1)
    if (c == "\\" && substr(name, i + 1, 1) == "u") { out = out "\\x{" substr(name, i + 2, 4) "}"; i += 5 }
    else if (c == "\\") out = out "\\" substr(name, ++i, 1)
    else if (c == "/") out = out "$/^"
    else out = out (index(".+*?()|[]{}^$", c) ? "\\" : "") c
  }
  return "^" out "$"
}
function settle(key) { if (!(key in settled)) { settled[key]; progress[package] = 1 } }
{
  action = field("Action"); package = field("Package"); test = field("Test"); key = package " " test
  if (action == "start") { round[package]++; crashed[package] = progress[package] = ended[package] = 0; last[package] = "" }
  if (action == "run" || action == "cont") {
    last[package] = key
    for (parent = key; sub(/\/[^\/ ]*$/, "", parent); ) has_children[parent] = round[package]
  }
  if (test == "" && field("Output") ~ /^(PASS|FAIL)\\n$/) ended[package] = 1
  # A parent that failed runs again, since a panic in one subtest hides the others.
  if (test != "" && (action == "pass" || action == "skip" || (action == "fail" && has_children[key] != round[package]))) settle(key)
  if (test == "" && action == "fail" && round[package] && !ended[package] && last[package] != "") {
    # A test that exits the process gets no result. It is the last one started in a round that settled nothing.
    if (!progress[package]) settle(last[package])
    crashed[package] = progress[package]
  }
}
END {
  for (package in crashed) if (crashed[package]) {
    for (key in settled) if (index(key, package " ") == 1) {
      covered = 0
      for (parent = key; sub(/\/[^\/ ]*$/, "", parent); ) if (parent in settled) covered = 1
      if (!covered) skip = skip (skip == "" ? "" : "|") pattern(substr(key, length(package) + 2))
    }
    print package, skip
    exit
  }
}
`;
