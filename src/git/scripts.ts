import { writtenList } from "../jail/run.ts";

// Shell functions for the scripts that run in a tree.

/** `submodules` prints the paths of those in the index. `in_submodules` runs a command in each, the deepest first. */
export const submoduleFunctions = String.raw`
submodules() {
  [ -f .gitmodules ] && [ -e .git ] || return 0
  git ls-files -z --stage | grep -z ^160000 | while IFS=$'\t' read -r -d '' _ path; do printf '%s\0' "./$path"; done
}
in_submodules() {
  submodules | while IFS= read -r -d '' path; do
    [ ! -e "$path/.git" ] || (cd "$path"; in_submodules "$@"; "$@") </dev/null
  done
}`;

/**
 * `edited` prints pathspecs for the whole tree, less the files that nobody has touched but that git calls modified.
 * Those were committed before their attributes were, such as one with CRLF that is now marked as text.
 */
export const editedFunction = String.raw`
edited() {
  printf '.\0'
  [ -f .gitattributes ] || [ -s .git/info/attributes ] || [ -s .git/info/user-attributes ] || return 0
  git diff -z --raw --no-abbrev --diff-filter=M --ignore-submodules 2>/dev/null |
    while IFS=' ' read -r -d '' before after id _ && IFS= read -r -d '' path; do
      [ "$before" != ":$after" ] || [ "$id" != "$(git hash-object --no-filters -- "$path" 2>/dev/null)" ] ||
        printf ':(exclude,literal)%s\0' "$path"
    done
}`;

/**
 * Has git ignore the compiled programs that nobody has staged. A build can give them any name, so they are known by
 * their first bytes: those of ELF and of Mach-O. Each is noted as written, so that it is listed wherever it lies.
 */
export const ignorePrograms = String.raw`
mkdir -p .git/info
git ls-files -z --others --exclude-standard | while IFS= read -r -d '' path; do
  [ -f "$path" ] && [ -x "$path" ] && [ ! -L "$path" ] && LC_ALL=C read -r -n 4 magic < "$path" || continue
  case $magic in $'\x7fELF' | $'\xcf\xfa\xed\xfe')
    printf '/%s' "$path" | sed 's/[[\\*? ]/\\&/g' | tr '\r\n' '??'; echo
    printf '%s\0' "$PWD/$path" >> ${writtenList}
  esac
done >> .git/info/exclude`;

/**
 * `add_all` stages everything. Edits in a submodule are first committed there, so that they show as a moved pointer.
 * So is a repository that a worker began, since git cannot stage one that has no commit.
 */
export const addAllFunction = String.raw`${submoduleFunctions}${editedFunction}
save() { git commit --quiet --no-verify --message "Uncommitted work" "$@" >/dev/null; }
save_edits() { edited | git add --update --pathspec-from-file=- --pathspec-file-nul 2>/dev/null || true; git diff --cached --quiet || save; }
stage() { edited | git add --all --pathspec-from-file=- --pathspec-file-nul; }
add_all() {
  in_submodules save_edits
  stage 2>/dev/null && return
  git ls-files -z --others --exclude-standard | grep -z '/$' |
    while IFS= read -r -d '' path; do (cd "./$path"; save --allow-empty) </dev/null; done
  stage
}`;
