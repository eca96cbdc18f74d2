import { script } from './script';

/**
 * The shim's part for `go test`, which can be limited to some packages. A panic ends a package's test binary, so the shim runs that package again, skipping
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
# Whether $word, which follows $previous, is a flag or a flag's value.
is_option() {
  case $previous:$word in
    *:-*) true ;;
    -*=*:* | -v:* | -race:* | -short:* | -cover:* | -json:* | -trimpath:* | -benchmem:* | -fullpath:*) false ;;
    -*) true ;;
    *) false ;;
  esac
}

set -f
previous= patterns= tags= cannot_select= cannot_skip= chosen=
for word; do
  case $word in -skip* | --skip* | -args | --args) cannot_skip=1 ;; esac
  case $word in -args | --args | *.go) cannot_select=1 ;; -tags=* | --tags=*) tags=\${word#*=} ;; esac
  case $previous in -tags | --tags) tags=$word ;; esac
  is_option || patterns="$patterns $word"
  previous=$word
done
go_list() { "$real" list \${tags:+"-tags=$tags"} "$@" $patterns 2> /dev/null; }
if [ -n "$cannot_select" ]; then :
elif [ -f "$hooks/packages" ]; then chosen=$(go_list -e | grep -Fx -f "$hooks/packages")
elif [ -f "$hooks/changed" ]; then
  format='{{.ImportPath}}|{{.Dir}}|{{.DepOnly}}|{{join .Deps ","}}|,{{join .TestImports ","}},{{join .XTestImports ","}},'
  go_list -deps -test -f "{{if not .Standard}}$format{{end}}" > "$run/graph" &&
    chosen=$(while IFS= read -r file || [ -n "$file" ]; do [ ! -f "$file" ] || echo "\${file%/*}"; done < "$hooks/changed" |
      awk -F '|' -f "$hooks/go-affected.awk" - "$run/graph")
  rm -f "$run/graph"
fi
[ -z "$chosen" ] || [ $(go_list -e | wc -l) -gt $(echo "$chosen" | wc -l) ] || chosen=
[ -n "$chosen" ] || go_test "$@"

# Keeps the flags and their values, and drops the packages.
previous=
for word; do
  shift
  if is_option; then set -- "$@" "$word"; fi
  previous=$word
done
if [ -n "$chosen" ]; then
  : > "$run/selected"
  go_test "$@" $chosen
fi
code=$(cat "$run/last")
rounds=0
while [ "$code" != 0 ] && [ -z "$cannot_skip" ] && [ $((rounds += 1)) -le 25 ]; do
  next=$(awk -f "$hooks/go-rest.awk" "$run/report")
  [ -n "$next" ] || break
  go_test "$@" -skip "\${next#* }" "\${next%% *}"
done
echo "$code" > "$run/exit"
exit 0
`;

/**
 * Reads the folders of the changed files, and then the packages with each after its dependencies. Prints those that are
 * affected, or whose tests start programs and so may depend on anything. Prints nothing if a folder is no known package.
 */
export const GO_AFFECTED = script`
NF == 1 { changed[$1]; next }
NF > 1 {
  is_affected = ($2 in changed) || ($3 == "false" && index($5, ",os/exec,"))
  if ($2 in changed) { known[$2]; edited[$1] }
  for (at = split($4, imports, ","); at > 0; at--) if (imports[at] in edited) is_affected = 1
  package = $1
  sub(/\.test$/, "", package)
  if (is_affected && $3 == "false" && package !~ / /) chosen[package]
}
END {
  for (folder in changed) if (!(folder in known)) exit
  for (package in chosen) print package
}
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
