#compdef gpurec
# Completion of gpurec in zsh. Commands and options come from --help.

local gpurec=${~words[1]} help line action
local -a specs lessons match mbegin mend

if ((CURRENT == 2)); then
    for line in ${(f)"$($gpurec --help)"}; do
        [[ $line =~ '^  ([a-z-]+) +(.*)' ]] && specs+=("$match[1]:$match[2]")
    done
    _describe command specs
    return
fi

help=$($gpurec $words[2] --help 2>/dev/null) || return
for line in ${(f)help}; do
    [[ $line =~ '^  (-., )?(--[a-z-]+)([= ]([^ ]+))?  +(.*)' ]] || continue
    case $match[2]:$match[4] in
    *:) action= ;;
    --device:*) action=':device:(gpu host auto all)' ;;
    *:DIR) action=':folder:_files -/' ;;
    *:FILE | *:PATH) action=':file:_files' ;;
    *) action=":$match[4]: " ;;
    esac
    specs+=("*$match[2]${action:+=}[${match[5]//\]/\\]}]$action")
done

if [[ ${help%%$'\n\n'*} == *LESSON* && (-e gpurec.json || -e .gpurec) ]]; then
    lessons=(${(f)"$($gpurec plan --json 2>/dev/null | sed -n 's/^      "name": "\([^\\]*\)",$/\1/p')"})
    specs+=('*:lesson:compadd -a lessons')
else
    specs+=('*:file:_files')
fi
shift words
((CURRENT--))
_arguments $specs
