#compdef roofcast
# Where the command offers no word, file names are completed.
local -a offered
offered=(${(f)"$(roofcast --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
compadd -a offered || _files
