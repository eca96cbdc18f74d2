import { script } from './script';

/** Sourced before the command. It puts a shim in front of each installed program that starts or is a test runner. */
export const ENTER = script`
chmod +x "$hooks/shim" && : > "$hooks/started" || exit
for program in sh node python python3 pytest coverage uv poetry pipenv pdm go cargo mvn; do
  if command -v $program > /dev/null; then ln -s ../shim "$hooks/bin/$program"; fi
done
export PATH="$(cd "$hooks/bin" && pwd):$PATH"
export NODE_OPTIONS="--require \"$hooks/node.cjs\"\${NODE_OPTIONS:+ $NODE_OPTIONS}"
export PYTHONPATH="$hooks/python\${PYTHONPATH:+:$PYTHONPATH}"
# These are not flags in the shim, because ./mvnw is not found through the PATH.
export MAVEN_OPTS="$MAVEN_OPTS -Dmaven.test.failure.ignore=true -Dsurefire.skipAfterFailureCount=0"
# A reader such as grep -q closes its pipe early. That would kill a runner, so the rest of its output is read here.
longhaul_runs=$hooks/runs
longhaul_relay() {
  cat 2> /dev/null && return
  for start in "$longhaul_runs"/*/start; do
    if [ -e "$start" ] && [ ! -e "\${start%start}exit" ]; then cat > /dev/null; fi
  done
}
unset hooks program
`;

/** Stands in for the program whose name it is called by. */
export const SHIM = script`
#!/bin/sh
program=\${0##*/}
bin=\${0%/*}
hooks=\${bin%/*}

# Sets $rest to the list $1, which colons separate, without the entry $2.
without() {
  rest=:$1:
  while case $rest in *":$2:"*) true ;; *) false ;; esac; do rest=\${rest%%":$2:"*}:\${rest#*":$2:"}; done
  rest=\${rest#:}
  rest=\${rest%:}
}

# Takes the hooks out of the environment, so that a test which starts a runner gets the plain one.
leave() {
  without "$PATH" "$bin"
  PATH=$rest
  without "$PYTHONPATH" "$hooks/python"
  if [ -n "$rest" ]; then PYTHONPATH=$rest; else unset PYTHONPATH; fi
  case $NODE_OPTIONS in
    *"$preload"*) NODE_OPTIONS=\${NODE_OPTIONS%%"$preload"*}\${NODE_OPTIONS#*"$preload"} ;;
  esac
  [ -n "$NODE_OPTIONS" ] || unset NODE_OPTIONS
  unset LONGHAUL_SHIM
}

begin() {
  leave
  run=$(mktemp -d "$hooks/runs/XXXXXX") || exit
  printf '%s\n%s' "$program" "$(pwd -P)" > "$run/start"
}

preload="--require \"$hooks/node.cjs\""
without "$PATH" "$bin"
real=$(PATH=$rest; command -v "$program") || { echo "sh: $program: not found" >&2; exit 127; }
# A version manager's own shim may search the PATH again, and would come back here for ever.
if [ "$LONGHAUL_SHIM" = "$$ $program $#" ]; then PATH=$rest; fi
export LONGHAUL_SHIM="$$ $program $#"
if [ -n "$BATS_TEST_FILENAME" ]; then leave; exec "$real" "$@"; fi

case $program in
  sh)
    case $1:$2 in
      -c:*'&&'*) ;;
      -c:*) case $npm_lifecycle_event in pretest* | posttest*) ;; *) exec "$real" "$@" ;; esac ;;
      *) exec "$real" "$@" ;;
    esac
    chain=$2
    shift 2
    for known in "$hooks"/chains/*.whole; do
      if [ -f "$known" ] && [ "$(cat "$known")" = "$chain" ]; then
        exec "$real" -c "$(cat "\${known%.whole}.split")" "$@"
      fi
    done
    "$real" -c "$chain" "$@" && exit
    code=$?
    printf %s "$chain" > "$hooks/chains/$$.failed"
    exit $code
    ;;
  node)
    # A script may have replaced NODE_OPTIONS. Newer versions of Node preload nothing in the process of --test.
    case $NODE_OPTIONS in *"$preload"*) ;; *) export NODE_OPTIONS="$preload\${NODE_OPTIONS:+ $NODE_OPTIONS}" ;; esac
    for word; do
      if [ "$word" = --test ]; then exec "$real" "$hooks/node.cjs" "$@"; fi
    done
    ;;
  go | cargo)
    . "$hooks/$program.sh"
    ;;
  mvn)
    leave
    : > "$hooks/maven"
    exec "$real" --fail-at-end "$@"
    ;;
  *)
    without "$PYTHONPATH" "$hooks/python"
    export PYTHONPATH="$hooks/python\${rest:+:$rest}"
    ;;
esac
exec "$real" "$@"
`;

/** Stable Rust has no report but the text that libtest prints, so the shim keeps all of it. */
export const CARGO = script`
case $1 in +*) verb=$2 ;; *) verb=$1 ;; esac
case $verb in test | t) ;; nextest) leave; return ;; *) return ;; esac
case " $* " in *' --no-run '* | *' --list '* | *' --help '* | *' -h '* | *' --format'*) leave; return ;; esac

begin
flag=--no-fail-fast
for word; do
  shift
  case $word in
    # Quiet output names no test, and uncaptured output breaks the lines that do.
    -q | --quiet | --no-fail-fast | --fail-fast) ;;
    --nocapture | --no-capture) set -- "$@" --show-output ;;
    "$verb") set -- "$@" "$word" $flag; flag= ;;
    *) set -- "$@" "$word" ;;
  esac
done
{ CARGO_TERM_QUIET=false "$real" "$@" 2>&1; echo $? > "$run/exit"; } | tee "$run/report"
exit 0
`;
