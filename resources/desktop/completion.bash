# Bash completion for thymus. It reads commands, options and learners from the program, so it cannot go stale.
_thymus() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=() words=
    ((COMP_CWORD > 1)) && command=("${COMP_WORDS[1]}")
    [[ ${command[*]} == network ]] && ((COMP_CWORD > 2)) && command+=("${COMP_WORDS[2]}")

    if [[ $previous == --learner ]]; then
        words=$("$1" learners | sed -n 's/^\([a-z-]*\): .*/\1/p')
    elif [[ $current == -* ]]; then
        words=$("$1" "${command[@]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+')
    elif ((COMP_CWORD == 1)) || [[ ${command[*]} == network ]]; then
        words=$("$1" "${command[@]}" --help | sed -n '/^Subcommands:/,$s/^  \([a-z][a-z]*\) .*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _thymus thymus
