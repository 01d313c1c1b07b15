# Bash completion for roofcast. Where the command offers no word, file names are completed.
_roofcast() {
    local typed=${COMP_WORDS[COMP_CWORD]} word
    COMPREPLY=()
    while IFS= read -r word; do
        COMPREPLY+=("$word")
    done < <(roofcast --complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$typed" 2>/dev/null)
}
complete -o default -F _roofcast roofcast
