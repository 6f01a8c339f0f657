# Sourced before a test command, with the hooks' folder, our own Node and a new folder for results.
# A script may set NODE_OPTIONS or PYTHONPATH anew, so stand-ins on the PATH add the hooks again.
export PIPELINE_RESULTS=$3
mkdir -p "$3" && ln -s "$1" "$3/hooks"

# stand_in <program> <code>: a folder each, so that one can leave the PATH and the others stay.
stand_in() {
  command -v "$1" >/dev/null || return 0
  local folder=$PIPELINE_RESULTS/$1
  mkdir "$folder"
  printf '#!%s\nown=%q\n%s\n' "$BASH" "$folder" "$2" >"$folder/$1"
  chmod +x "$folder/$1"
  PATH=$folder:$PATH
}
leave_path='PATH=:$PATH:; PATH=${PATH//":$own:"/:}; PATH=${PATH#:}; PATH=${PATH%:}'

# This one stays on the PATH for npm's scripts, so it starts the real Node by its path.
if real_node=$(node -p process.execPath 2>/dev/null); then
  printf -v preload '[[ $NODE_OPTIONS = *%q* ]] || export NODE_OPTIONS="$NODE_OPTIONS"%q' \
    "$1/preload.cjs" " --require \"$1/preload.cjs\""
  # Under its permission model, Node would refuse to load the hooks.
  printf -v unhook '[[ " $* " != *" --"?(experimental-)"permission "* ]] || { hook=%q; NODE_OPTIONS=${NODE_OPTIONS/"$hook"}; }' \
    " --require \"$1/preload.cjs\""
  stand_in node "shopt -s extglob
    $preload; $unhook; exec $(printf %q "$real_node") \"\$@\""
  eval "$preload"
fi

printf -v plugin 'export PYTHONPATH=${PYTHONPATH:+$PYTHONPATH:}%q' "$3/hooks/python"
eval "$plugin"
for program in pytest python python3 uv poetry; do
  stand_in $program "$leave_path; $plugin; exec $program \"\$@\""
done

for program in go cargo; do
  stand_in $program "$leave_path
    [[ \$PIPELINE_RESULTS && ( \$1 = test || \$1 = +* && \$2 = test ) ]] || exec $program \"\$@\"
    exec $(printf '%q ' "$2" "$1/$program.cjs") \"\$@\""
done

unset -f stand_in
unset leave_path real_node preload unhook plugin program
