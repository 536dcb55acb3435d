# Bash completion for each of stereopipe's tools. The options and their choices come from --help.

_stereopipe() {
    local current=$2 previous=$3 help words=
    help=$("$1" --help 2>/dev/null)
    if [[ $current == -* ]]; then
        words=$(sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p' <<<"$help")
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        words=$(sed -nE "s/^ +(-., )?$previous ([a-z0-9-]+\|[a-z0-9|-]+).*/\2/p" <<<"$help")
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words//|/ }" -- "$current")
}

complete -o default -F _stereopipe "${BASH_SOURCE[0]##*/}"
