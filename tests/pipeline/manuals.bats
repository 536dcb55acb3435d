# Every tool's page, help and completion follow its options.
load mvs

tools() {
    basename -s .c "$ROOT"/src/tools/*.c
}

render() {
    mandoc -T ascii -O width=500 "$ROOT/man/$1" | sed 's/.\x08//g'
}

# Those that begin a line of the help, or an entry of a page.
listed_options() {
    sed -nE 's/^ {2,7}(-.( [A-Za-z]+)?, )?(--[a-z-]+).*/\3/p' | sort -u
}

@test "each tool's page has its options, and no others" {
    universal=$(render stereopipe.7 | sed -n '/Options of every tool/,/Options of some/p' | listed_options)
    [[ $(xargs <<<"$universal") == '--help --isa --quiet --threads --version' ]]
    for tool in $(tools); do
        page=$(render "$tool.1")
        offered=$("$tool" --help | listed_options)
        for option in $(comm -23 - <(echo "$universal") <<<"$offered"); do
            grep -qE -- "$option([^a-z-]|$)" <<<"$page" || echo "man/$tool.1 lacks $option"
        done
        sed -n '/^OPTIONS/,/^[A-Z]/p' <<<"$page" | listed_options | comm -23 - <(echo "$offered") |
            sed "s|^|man/$tool.1 has the unknown |"
        render stereopipe.7 | grep -F "$tool(1)" >/dev/null || echo "man/stereopipe.7 lacks $tool"
    done >faults
    diff faults /dev/null
}

@test "every tool gives its version, and exits with 2 on wrong usage" {
    for tool in $(tools); do
        [[ $("$tool" --version) == "$tool (stereopipe) "[0-9]* ]]
        run -2 "$tool" --no-such-option
        [[ $output == "$tool: unknown option --no-such-option; see '$tool --help'" ]]
        run -2 "$tool" --threads 0
    done
}

@test "bash completes options and their choices" {
    # shellcheck source=packaging/completion.bash
    source "$ROOT/packaging/completion.bash"
    _stereopipe mvs-export --or mvs-export
    [[ ${COMPREPLY[*]} == --original-grid ]]
    _stereopipe mvs-export p --format
    [[ ${COMPREPLY[*]} == 'pfm png preview' ]]
}
