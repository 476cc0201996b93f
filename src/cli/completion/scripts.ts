/** Each script asks `baton __complete WORDS...`, which answers as kubectl expects of a plugin: see complete.ts. */
import { print } from '../output/streams.ts';

const bash = String.raw`_baton() {
  local line typed word words
  typed=$(printf %s "$COMP_LINE" | head -c "$COMP_POINT")
  read -ra words <<< "$typed"
  [[ $typed == *' ' ]] && words+=('')
  word=@{words[@{#words[@]}-1]}
  COMPREPLY=()
  while IFS=$'\t' read -r line _; do
    case $line in
      :0) compopt -o default 2>/dev/null ;;
      :6) compopt -o nospace 2>/dev/null ;;
      :4) ;;
      # bash replaces only what follows the last = or : of a word.
      *) COMPREPLY+=("$(printf %q "@{line:@{#word}-@{#2}}")") ;;
    esac
  done < <(baton __complete "@{words[@]:1}" 2>/dev/null </dev/null)
}
complete -F _baton baton`;

const zsh = String.raw`#compdef baton
_baton() {
  local -a lines
  lines=("@{(@f)$(baton __complete "@{(@Q)words[2,CURRENT]}" 2>/dev/null </dev/null)}")
  local directive=$lines[-1]
  lines[-1]=()
  lines=("@{(@)lines//:/\\:}")
  lines=("@{(@)lines/$'\t'/:}")
  case $directive in
    :0) _files ;;
    :6) _describe baton lines -S '' ;;
    *) _describe baton lines ;;
  esac
}
if [[ $funcstack[1] == _baton ]]; then _baton "$@"; else compdef _baton baton; fi`;

const fish = String.raw`function __baton_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    for line in (baton __complete $words[2..] "$word" 2>/dev/null </dev/null)
        switch $line
            case :0
                __fish_complete_path "$word"
            case :4 :6
            case '*'
                printf '%s\n' $line
        end
    end
end
complete -c baton -f -a '(__baton_complete)'`;

/** The scripts write a shell's `${` as `@{`, which a template would take for its own. */
export function printScript(shell: 'bash' | 'zsh' | 'fish'): void {
  print({ bash, zsh, fish }[shell].replaceAll('@{', '${'));
}
