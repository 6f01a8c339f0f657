# Sourced before a test command, with the hooks' folder, our own Node and a new folder for results.
# A script may set NODE_OPTIONS or PYTHONPATH anew, so stand-ins on the PATH add the hooks again.
export PIPELINE_RESULTS=$3
# Coverage tools and compilers leave alone what lies in a node_modules.
hooks=$3/node_modules/hooks
mkdir -p "$3/node_modules" && cp -R "$1" "$hooks"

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

# This one stays on the PATH for npm's scripts, so it starts the real Node by its path. Asking a Node for that is slow.
if { [[ $(command -v node) -ef $2 ]] && real_node=$2; } || real_node=$(node -p process.execPath 2>/dev/null); then
  printf -v preload '[[ $NODE_OPTIONS = *%q* ]] || export NODE_OPTIONS="$NODE_OPTIONS"%q' \
    "$hooks/preload.cjs" " --require \"$hooks/preload.cjs\""
  # Under its permission model, Node would refuse to load the hooks.
  printf -v unhook '[[ " $* " != *" --"?(experimental-)"permission "* ]] || { hook=%q; NODE_OPTIONS=${NODE_OPTIONS/"$hook"}; }' \
    " --require \"$hooks/preload.cjs\""
  stand_in node "shopt -s extglob
    $preload; $unhook; exec $(printf %q "$real_node") \"\$@\""
  eval "$preload"
fi

printf -v plugin 'export PYTHONPATH=${PYTHONPATH:+$PYTHONPATH:}%q' "$hooks/python"
eval "$plugin"
for program in pytest python python3 uv poetry; do
  stand_in $program "$leave_path; $plugin; exec $program \"\$@\""
done

for program in go cargo; do
  stand_in $program "$leave_path
    [[ \$PIPELINE_RESULTS && ( \$1 = test || \$1 = +* && \$2 = test ) ]] || exec $program \"\$@\"
    exec $(printf '%q ' "$2" "$hooks/$program.cjs") \"\$@\""
done

unset -f stand_in
unset hooks leave_path real_node preload unhook plugin program
