/* What programs do: one table. To teach the judge a program, add its rows here
 * and an example to tests/fixtures/verdicts.
 *
 *   {PROGRAM, "sort gsort", READ_ONLY, SHOWN},
 *       {VALUE, "-k -t -S --key"},
 *       {WRITTEN, "-o --output"},
 *
 * A program's row gives its names, the rule that it meets, the role of its
 * operands (TEXT unless it says) with any traits, and perhaps a handler. The
 * rows of options follow, each with the role of their value. -[abc] is -a, -b
 * and -c. Where two rows list an option, the first holds.
 *
 * Then come the program's forms, each followed by options of its own:
 *
 *   SUBCOMMAND    the first operands are these; stash/drop is two of them
 *   ANY_OPERAND   one of these is among the operands
 *   WITH          one of these options is given
 *   AND_WITH      the form above fits only with one of these options too
 *
 * The first form that fits is chosen. The order of programs means nothing.
 * arguments.c says why a mistake about an option cannot hide an operand. */
#define INSIDE_JUDGE
#include "judge.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* clang-format off */
#define NPX_OPTIONS \
    {VALUE, "-p --package --registry --cache --loglevel"}, \
    {SCRIPT, "-c --call"}, \
    {FLAG, "-[qsy] --yes --no --no-* --quiet --silent --bun --offline --prefer-*"}
#define LISTING_BUILTIN (BUILTIN | ONLY_LISTED | PRINTS_UNKNOWN)
#define UVX_OPTIONS \
    {VALUE, "--from --with --spec -p --python --index-url"}, \
    {FLAG, "-[qv] --quiet --isolated --no-* --refresh --offline"}

const Row program_table[] = {
    /* Programs that show files, or facts about them */

    {PROGRAM, "cat gcat tac zcat gzcat bzcat xzcat more",
     READ_ONLY, SHOWN | PRINTS_INPUT},
        {WITH, "-r --recursive", READ_ONLY, SHOWN | PRINTS_INPUT, do_tree},
    {PROGRAM, "less zless", READ_ONLY, SHOWN | PRINTS_INPUT},
        {WRITTEN, "-o -O --log-file --LOG-FILE"},
        {CODE, "-k --lesskey-file --lesskey-src"},
        {ANY_OPERAND, "+*!*", UNKNOWN, SHOWN},
    {PROGRAM, "bat batcat", READ_ONLY, SHOWN | PRINTS_INPUT},
        {VALUE, "-l -r"},
        {HELPER, "--pager"},
    {PROGRAM, "pv", READ_ONLY, SHOWN | ONLY_LISTED | PRINTS_INPUT},
        {FLAG, "-q"},
    {PROGRAM, "head ghead tail gtail", READ_ONLY, SHOWN | PRINTS_SOME_INPUT},
        {VALUE, "-n -c -s --lines --bytes --pid"},
    {PROGRAM, "sort gsort", READ_ONLY, SHOWN | PRINTS_INPUT},
        {VALUE, "-k -t -S --key --field-separator"},
        {USED, "-T --random-source"},
        {SHOWN, "--files0-from"},
        {WRITTEN, "-o --output"},
        {HELPER, "--compress-program"},
        {FLAG, "-V"},
    {PROGRAM, "uniq", READ_ONLY, WRITTEN | PRINTS_INPUT},
        {SHOWN, FIRST_OPERAND},
        {VALUE, "-f -s -w --skip-fields --skip-chars --check-chars"},
        {FLAG, "-[cdDiuz] --count --repeated --ignore-case --unique"},
    {PROGRAM, "shuf", READ_ONLY, SHOWN},
        {VALUE, "-n -i --head-count"},
        {USED, "--random-source"},
        {WRITTEN, "-o --output"},
    {PROGRAM, "cut paste", READ_ONLY, SHOWN},
        {VALUE, "-d -f -c -b --delimiter --fields --characters"},
    {PROGRAM, "nl", READ_ONLY, SHOWN},
        {VALUE, "-b -i -n -s -v -w"},
    {PROGRAM, "fold fmt pr", READ_ONLY, SHOWN},
        {VALUE, "-w --width"},
    {PROGRAM, "column", READ_ONLY, SHOWN},
        {VALUE, "-s -c -o -N"},
    {PROGRAM, "expand unexpand join", READ_ONLY, SHOWN},
        {VALUE, "-t"},
    {PROGRAM, "od", READ_ONLY, SHOWN},
        {VALUE, "-A -j -N -t"},
    {PROGRAM, "hexdump hd", READ_ONLY, SHOWN},
        {VALUE, "-n -s -e"},
        {SHOWN, "-f --format-file"},
    {PROGRAM, "comm rev tsort look ul col colrm uuencode", READ_ONLY, SHOWN},
    {PROGRAM, "iconv", READ_ONLY, SHOWN},
        {VALUE, "-f -t"},
        {WRITTEN, "-o --output"},
    {PROGRAM, "xxd", READ_ONLY, WRITTEN | PRINTS_DECODED},
        {SHOWN, FIRST_OPERAND},
        {VALUE, "-c -g -l -n -o -s -R -cols -groupsize -len -name -seek"},
        {FLAG, "-[abCdEeipru] -ps -plain -postscript -include -revert -bits"},
    {PROGRAM, "base64 base32 basenc", READ_ONLY, SHOWN | PRINTS_DECODED},
        {VALUE, "-w -b"},
        {SHOWN | JOINED, "-i"},
        {SHOWN, "--input"},
        {WRITTEN, "-o --output"},
    /* It writes to a name that its input gives. */
    {PROGRAM, "uudecode", UNKNOWN, SHOWN | PRINTS_DECODED},
        {WRITTEN, "-o"},
    {PROGRAM, "sdiff diff3 delta", READ_ONLY, SHOWN},
        {WRITTEN, "-o --output"},
        {HELPER, "--diff-program --pager"},
    {PROGRAM, "diff colordiff", READ_ONLY, SHOWN, do_tree},
        {TEXT, "-x --exclude --label"},
        {VALUE, "-U -C -I -L"},
        {USED, "-X --exclude-from"},
        {SHOWN, "--from-file --to-file"},
        {WITH, "-q --brief", READ_ONLY, USED},
    {PROGRAM, "cmp", READ_ONLY, USED},
        {WITH, "-l -b -c -x --verbose --print-*", READ_ONLY, SHOWN},
    {PROGRAM, "wc", READ_ONLY, USED | PRINTS_NUMBER},
        {SHOWN, "--files0-from"},
    {PROGRAM, "md5 md5sum sha*sum b2sum b3sum cksum sum bc who last",
     READ_ONLY, USED},
    {PROGRAM, "strings", READ_ONLY, SHOWN, do_binutils},
        {VALUE, "-n -t -e"},
    {PROGRAM, "objdump readelf nm size otool c++filt",
     READ_ONLY, SHOWN_IF_KNOWN, do_binutils},
        {CODE, "--plugin"},
    {PROGRAM, "man whatis apropos", READ_ONLY, USED},
        {HELPER, "-P --pager"},
        {CODE, "-C --config-file"},
        {WITH, "-H -X --html", UNKNOWN, USED},
        {WITH, "-l --local-file", READ_ONLY, SHOWN},
        {ANY_OPERAND, "*/*", READ_ONLY, SHOWN},
    {PROGRAM, "ls gls", READ_ONLY, TEXT, do_path},
        {VALUE, "-I --ignore -w"},
    {PROGRAM, "pwd basename dirname realpath readlink which",
     READ_ONLY, TEXT, do_path},
    {PROGRAM, "fd fdfind", READ_ONLY},
        {VALUE, "-e -t -d -E -S -j -c -o --extension --type --max-depth "
         "--min-depth --exclude --size --color --search-path --changed-*"},
        {DIRECTORY, "-C --base-directory"},
        {WITH, "-x -X --exec --exec-batch", NOTHING, TEXT, do_unmodelled},
    {PROGRAM, "tree", READ_ONLY},
        {VALUE, "-L -I -P"},
        {SHOWN, "--hintro --houtro --infofile"},
        {WRITTEN, "-o"},
        {WITH, "-R --from*", UNKNOWN, USED},
    {PROGRAM, "file", READ_ONLY},
        {SHOWN, "-f --files-from -m --magic-file"},
        {FLAG, "--mime"},
        {WITH, "-C -d --compile --debug", UNKNOWN, USED},
    {PROGRAM, "du", READ_ONLY},
        {SHOWN, "--files0-from"},
    {PROGRAM, "cloc", READ_ONLY, TEXT | ONLY_LISTED},
        {VALUE, "--exclude-dir --exclude-ext --include-lang"},
        {FLAG, "--by-file --json --quiet"},
    {PROGRAM, "stat gstat df eza exa lsd tr lsattr getfacl namei ldd tokei "
     "zipinfo whereis cal expr factor numfmt yes getopt tty tput clear type "
     "help ulimit umask", READ_ONLY},

    /* Shells and their builtins */

    {PROGRAM, "true false : sleep sync disown unalias",
     READ_ONLY, TEXT | BUILTIN},
    {PROGRAM, "test [ [[ let", READ_ONLY, TEXT | BUILTIN, do_test},
    {PROGRAM, "break continue return exit",
     READ_ONLY, TEXT | BUILTIN, do_jump},
    {PROGRAM, "wait", READ_ONLY, TEXT | BUILTIN},
        {ASSIGNED, "-p"},
    /* With other options these run commands, or read and write files. */
    {PROGRAM, "jobs history dirs", READ_ONLY, LISTING_BUILTIN},
        {FLAG, "-[lpv]"},
    {PROGRAM, "hash", READ_ONLY, LISTING_BUILTIN},
        {FLAG, "-[lrt]"},
        {ANY_OPERAND, "*=*", UNKNOWN},
    {PROGRAM, "compgen", READ_ONLY, LISTING_BUILTIN},
        {FLAG, "-[abcdefgjksuv]"},
        {VALUE, "-A"},
    {PROGRAM, "shopt setopt unsetopt", READ_ONLY, TEXT | BUILTIN, do_shopt},
    {PROGRAM, "echo", READ_ONLY, TEXT | BUILTIN, do_echo},
    {PROGRAM, "printf", READ_ONLY, REST | BUILTIN, do_printf},
        {TEXT, "-v"},
    {PROGRAM, "cd pushd popd", READ_ONLY, TEXT | BUILTIN, do_cd},
    {PROGRAM, "export local declare typeset readonly",
     READ_ONLY, REST | ONLY_LISTED | BUILTIN | PLUS_OPTIONS,
     do_declare},
        {FLAG, "-[aAcfFgilnprtux]"},
    {PROGRAM, "unset", READ_ONLY, TEXT | ONLY_LISTED | BUILTIN, do_read},
        {FLAG, "-[fnv]"},
    {PROGRAM, "read", READ_ONLY, REST | ONLY_LISTED | BUILTIN, do_read},
        {TEXT, "-a -d -i -n -N -p -t -u"},
        {FLAG, "-[Aers]"},
    {PROGRAM, "mapfile readarray",
     READ_ONLY, REST | ONLY_LISTED | BUILTIN, do_read},
        {TEXT, "-d -n -O -s -u"},
        {FLAG, "-t"},
    {PROGRAM, "getopts", READ_ONLY, REST | BUILTIN, do_read},
    {PROGRAM, "set", READ_ONLY, REST | BUILTIN | PLUS_OPTIONS, do_set},
        {TEXT, "-o +o"},
    {PROGRAM, "shift", READ_ONLY, TEXT | BUILTIN, do_set},
    {PROGRAM, "eval", READ_ONLY, REST | BUILTIN, do_eval},
    {PROGRAM, "trap", READ_ONLY, REST | BUILTIN, do_trap},
    {PROGRAM, "alias", READ_ONLY, REST | LISTING_BUILTIN, do_trap},
        {FLAG, "-[pL]"},
    {PROGRAM, "source .", NOTHING, REST | BUILTIN, do_source},
    {PROGRAM, "sh bash dash zsh ksh mksh ash fish csh tcsh pwsh",
     NOTHING, REST | PRINTS_NOTHING | PLUS_OPTIONS, do_shell},
        {VALUE, "-o +o -O +O"},
        {HELPER, "--rcfile --init-file"},

    /* git */

    {PROGRAM, "git", READ_ONLY, USED, do_git},
        {DIRECTORY | LEADING, "-C"},
        {VALUE | LEADING, "-c"},
        {VALUE, "--git-dir --work-tree --namespace --config-env --attr-source"},
        {WRITTEN, "--output"},
        {HELPER, "--upload-pack --receive-pack --exec --extcmd"},
        {HELPER | JOINED, "--exec-path"},
        {FLAG | LEADING, "-p -P"},
        {FLAG, "--no-* --paginate --bare --*-pathspecs"},

        /* Looking */
        {SUBCOMMAND, "log show diff diff-* whatchanged range-diff cat-file",
         READ_ONLY},
            {TEXT, "-S -G -I --grep --author"},
            {VALUE, "-n -O"},
            {FLAG, "--batch"},
            {SHOWN_IF_KNOWN, "-L"},
            {VALUE | JOINED, "-U --unified"},
        {SUBCOMMAND, "blame annotate", READ_ONLY},
            {VALUE, "-L"},
            {SHOWN, "--contents -S --ignore-revs-file"},
        {SUBCOMMAND, "grep", PROJECT_CODE},
            {AND_WITH, "-O --open-files-in-pager"},
            {TEXT, "-e"},
            {HELPER | JOINED, "-O --open-files-in-pager"},
        {SUBCOMMAND, "grep", READ_ONLY},
            {TEXT, "-e"},
            {VALUE, "-A -B -C -m --max-depth --threads --context --max-count"},
            {SHOWN, "-f"},
        {SUBCOMMAND, "rev-list merge-base describe",
         READ_ONLY, TEXT | PRINTS_NUMBER},
            {TEXT, "--grep --author"},
        {SUBCOMMAND, "credential*", SECRET_PRINT},

        /* The network */
        {SUBCOMMAND, "push send-pack", NETWORK},
            {TEXT, "-o --push-option --repo"},
        {SUBCOMMAND, "fetch ls-remote remote/update remote/prune remote/show",
         QUERY},
            {VALUE, "--depth --deepen --shallow-* -j --jobs -o --refmap "
             "--filter --sort"},
        {SUBCOMMAND, "pull", NETWORK},
            {VALUE, "--depth -s --strategy -X --strategy-option -o"},
        {SUBCOMMAND, "clone", NETWORK, UNPACKED},
            {TEXT, FIRST_OPERAND},
            {TEXT, "--filter -b --branch -o --origin"},
            {VALUE, "-c --config --depth -j --jobs --shallow-since "
             "--reference"},
            {HELPER, "-u --template"},
            {UNPACKED, "--separate-git-dir"},
        {SUBCOMMAND, "lfs/clean lfs/smudge lfs/filter-process lfs/post-* "
         "lfs/track lfs/untrack", EDIT},
        {SUBCOMMAND, "lfs/ls-files lfs/status lfs/env lfs/version", READ_ONLY},
        {SUBCOMMAND, "lfs/prune lfs/migrate/import lfs/migrate/export",
         DISCARD_WORK},
        {SUBCOMMAND, "send-email svn p4 lfs subtree submodule/add "
         "submodule/update", NETWORK, SHOWN_IF_KNOWN},
        {SUBCOMMAND, "archive", NETWORK, SHOWN_IF_KNOWN},
            {AND_WITH, "--remote"},

        /* Settings */
        {SUBCOMMAND, "config", READ_ONLY},
            {AND_WITH, "-l --list --get --get-*"},
            {SHOWN_IF_KNOWN, "-f --file --blob"},
        {SUBCOMMAND, "config/get config/list", READ_ONLY},
            {SHOWN_IF_KNOWN, "-f --file --blob"},
        {SUBCOMMAND, "config/*/* config/edit", OUTSIDE_WRITE},
            {VALUE, "--type -f --file"},
        {SUBCOMMAND, "config", OUTSIDE_WRITE},
            {AND_WITH, "--unset* --re* -e --edit"},
            {VALUE, "--type -f --file"},
        {SUBCOMMAND, "config", READ_ONLY},
            {VALUE, "--type --default"},
            {SHOWN_IF_KNOWN, "-f --file"},
        {SUBCOMMAND, "remote/add remote/set-url remote/remove remote/rm "
         "remote/rename", OUTSIDE_WRITE},

        /* Losing work, and the options that keep a subcommand from it */
        {SUBCOMMAND, "clean", DISCARD_WORK},
            {AND_WITH, "--no-dry-run"},
        {SUBCOMMAND, "clean prune rm mv", READ_ONLY},
            {AND_WITH, "-n --dry-run"},
            {TEXT, "-e --exclude"},
        {SUBCOMMAND, "restore", DISCARD_WORK},
            {AND_WITH, "-W --worktree"},
            {TEXT, "-s --source"},
        {SUBCOMMAND, "restore", EDIT},
            {AND_WITH, "-S --staged"},
            {TEXT, "-s --source"},
        {SUBCOMMAND, "rm", EDIT},
            {AND_WITH, "--cached"},
        {SUBCOMMAND, "restore clean checkout-index prune filter-*",
         DISCARD_WORK},
            {TEXT, "-e --exclude -s --source"},
            {SCRIPT, "--*-filter"},
        {SUBCOMMAND, "checkout switch", DISCARD_WORK},
            {AND_WITH, "-f --force --discard-changes -p --patch --ours "
             "--theirs -B --force-create --pathspec-from-file"},
            {TEXT, "-b -B -C -c --force-create"},
        {SUBCOMMAND, "reset", DISCARD_WORK},
            {AND_WITH, "--hard --merge"},
        {SUBCOMMAND, "read-tree", DISCARD_WORK},
            {AND_WITH, "--reset -u"},
        {SUBCOMMAND, "stash/drop stash/clear reflog/expire reflog/delete "
         "reflog/drop update-ref sparse-checkout/set sparse-checkout/clean "
         "sparse-checkout/init sparse-checkout/reapply", DISCARD_WORK},
            {TEXT, "-m --message"},
        {SUBCOMMAND, "branch", DISCARD_WORK},
            {AND_WITH, "-D -M -f --force"},
        {SUBCOMMAND, "worktree/remove submodule/deinit", DISCARD_WORK},
            {AND_WITH, "-f --force"},
        {SUBCOMMAND, "worktree/add", DISCARD_WORK},
            {AND_WITH, "-B"},
            {TEXT, "-B"},
        {SUBCOMMAND, "rm", DISCARD_WORK, REMOVED},
            {AND_WITH, "-f --force"},

        /* More looking */
        {SUBCOMMAND, "rev-parse ls-files "
         "status shortlog reflog ls-tree name-rev show-* cherry "
         "for-each-ref check-* count-objects fsck verify-* var version help "
         "merge-tree patch-id", READ_ONLY},
            {TEXT, "-S -G --grep --author"},
            {VALUE, "-n"},
        {SUBCOMMAND, "stash/list stash/show worktree/list "
         "notes/list notes/show", READ_ONLY},
            {TEXT, "-m --message"},
        {SUBCOMMAND, "branch tag", READ_ONLY, TEXT | PRINTS_NUMBER},
            {AND_WITH, "-l --list -r -v --show-current --contains --merged "
             "--no-merged --format"},
            {TEXT, "-m"},
        {SUBCOMMAND, "branch", READ_ONLY, TEXT | PRINTS_NUMBER},
            {AND_WITH, "-a"},

        /* Running commands */
        {SUBCOMMAND, "submodule/foreach", READ_ONLY, REST},
            {FLAG, "-q --quiet --recursive"},
        {SUBCOMMAND, "bisect/run", PROJECT_CODE, PROJECT_COMMAND},
        {SUBCOMMAND, "rebase", EDIT},
            {TEXT, "--onto -X -s"},
            {HELPER, "-x"},
        {SUBCOMMAND, "maintenance/start", PERSISTENCE},

        /* Everyday changes */
        {SUBCOMMAND, "worktree/add", EDIT},
            {UNPACKED, FIRST_OPERAND},
            {TEXT, "-b --reason"},
            {FLAG, "-[dfq] --detach --force --quiet --checkout --lock "
             "--orphan --track --guess-remote"},
        {SUBCOMMAND, "rm", EDIT, REMOVED},
        {SUBCOMMAND, "mv", EDIT, DESTINATION},
            {FLAG, "-[fkv] --force --verbose"},
        {SUBCOMMAND, "add stage", SECRET_PRINT, USED},
            {AND_WITH, "-f --force"},
        {SUBCOMMAND, "add stage hash-object", EDIT, USED},
        {SUBCOMMAND, "init", EDIT, UNPACKED},
            {TEXT, "-b --initial-branch"},
            {HELPER, "--template"},
            {UNPACKED, "--separate-git-dir"},
        {SUBCOMMAND, "apply am", EDIT, USED},
            {VALUE, "-p"},
            {DIRECTORY, "--directory"},
        {SUBCOMMAND, "archive format-patch", EDIT},
            {WRITTEN, "-o --output-directory"},
            {COPIED, "--add-file"},
        {SUBCOMMAND, "commit tag merge notes commit-tree", EDIT},
            {TEXT, "-m --message -C -c --author --date"},
            {SHOWN_IF_KNOWN, "-F --file -t --template"},
        {SUBCOMMAND, "symbolic-ref", EDIT, TEXT | PRINTS_NUMBER},
        {SUBCOMMAND, "switch checkout", EDIT},
            {TEXT, "-b -c -C --create --orphan"},
        {SUBCOMMAND, "stash", EDIT},
            {TEXT, "-m --message"},
        {SUBCOMMAND, "branch reset revert cherry-pick worktree bisect gc "
         "update-* sparse-checkout repack rerere write-tree pack-refs", EDIT},
            {VALUE | JOINED, "--prune"},
        {SUBCOMMAND, "remote submodule", READ_ONLY},
        {ANY_OPERAND, "*", UNKNOWN, USED},

    /* Programs whose arguments are a language of their own */

    {PROGRAM, "grep egrep fgrep rgrep zgrep ggrep ugrep bzgrep xzgrep",
     READ_ONLY, SHOWN, do_grep},
        {TEXT, "-e --regexp --include --exclude --exclude-dir --label"},
        {VALUE, "-A -B -C -m -d -D --max-count --context --after-context "
         "--before-context --directories --devices --binary-files "
         "--group-separator"},
        {SHOWN, "-f --file"},
        {USED, "--exclude-from"},
        {FLAG, "--binary"},
        {HELPER, "--filter"},
    {PROGRAM, "rg", READ_ONLY, SHOWN, do_grep},
        {FLAG, "--no-* --files --ignore --max-columns-preview"},
        {TEXT, "-e --regexp -g --glob --iglob -r --replace --pre-glob "
         "--type-add --*-separator"},
        {VALUE, "-A -B -C -m -d -t -T -j -M -E --type --type-not --max-* "
         "--maxdepth --*context --sort --sortr --color --colors --threads "
         "--encoding --engine --ignore-file --*-limit"},
        {SHOWN, "-f --file"},
        {HELPER, "--pre --hostname-bin"},
    {PROGRAM, "ag ack", READ_ONLY, SHOWN, do_grep},
        {TEXT, "-G --ignore --ignore-dir"},
        {VALUE, "-A -B -C -m --depth"},
        {HELPER, "--pager"},
    {PROGRAM, "sed gsed", READ_ONLY, SHOWN, do_sed},
        {TEXT, FIRST_OPERAND},
        {TEXT, "-e --expression"},
        {USED, "-f --file"},
        {VALUE, "-l --line-length"},
        {FLAG, "-[abnrsuzE] --quiet --silent --regexp-extended --null-data "
         "--separate --unbuffered --posix --debug --sandbox --follow-symlinks"},
        {VALUE | JOINED, "-i -I --in-place"},
    {PROGRAM, "awk gawk mawk nawk", READ_ONLY, SHOWN, do_awk},
        {TEXT, FIRST_OPERAND},
        {TEXT, "-F -v -e --field-separator --assign --source"},
        {USED, "-f --file --exec"},
        {VALUE, "-i --include -l --load -W"},
        {FLAG, "-[bcMnPrS] --posix --csv --traditional --re-interval "
         "--sandbox"},
    {PROGRAM, "find gfind bfs", READ_ONLY, TEXT, do_find},
    {PROGRAM, "jq gojq jaq yq", READ_ONLY, SHOWN, do_jq},
        {TEXT, FIRST_OPERAND},
        {TEXT | PAIR, "--arg --argjson"},
        {TEXT, "--expression"},
        {SHOWN | PAIR, "--rawfile --slurpfile"},
        {VALUE, "--indent -o -p -I -L --output-format --input-format"},
        {FLAG, "-[acCefijMnNPrRsSyY] --*-output --*-input --slurp --tab --seq "
         "--stream --args --jsonargs --exit-status --sort-keys --from-file "
         "--in-place --inplace --unbuffered --no-*"},
    {PROGRAM, "patch", EDIT, USED, do_patch},
        {EDITED, FIRST_OPERAND},
        {VALUE, "-p -F -z --strip --fuzz"},
        {SHOWN, "-i --input"},
        {WRITTEN, "-o --output -r --reject-file"},
        {DIRECTORY, "-d --directory"},
        {FLAG, "-[bcEflnNRstu] --dry-run --forward --reverse --force --batch "
         "--silent --verbose --no-*"},
    {PROGRAM, "apply_patch applypatch", EDIT, TEXT, do_patch},
    {PROGRAM, "tar gtar bsdtar", READ_ONLY, TEXT, do_tar},
        {TEXT, "--exclude -f --file -C --directory --transform --owner "
         "--group --mtime"},
        {VALUE, "--strip-components -b -H --format"},
        {FLAG, "--checkpoint"},
        {SHOWN, "-T --files-from"},
        {USED, "-X --exclude-from"},
        {WRITTEN, "-g --listed-incremental --index-file"},
        {COPIED, "--add-file"},
        {UNPACKED | JOINED, "--one-top-level"},
        {HELPER, "-I --use-compress-program --to-command -F --info-script "
         "--checkpoint-action --rsh-command --new-volume-script"},

    /* Programs that change files */

    /* rmdir only takes an empty directory, and so loses nothing either. */
    {PROGRAM, "mkdir mkfifo rmdir", NOTHING, APPENDED},
        {VALUE, "-m --mode"},
    {PROGRAM, "touch", NOTHING, APPENDED},
        {TEXT, "-d -r --date --reference"},
        {VALUE, "-t"},
    {PROGRAM, "truncate fallocate", NOTHING, WRITTEN},
        {TEXT, "-r --reference"},
        {VALUE, "-s -l --size --length"},
    {PROGRAM, "mktemp", NOTHING, TEXT, do_mktemp},
        {VALUE, "-p --suffix"},
        {VALUE | JOINED, "--tmpdir"},
    {PROGRAM, "tee sponge", NOTHING, WRITTEN | PRINTS_INPUT, do_tee},
        {WITH, "-a --append", NOTHING, APPENDED | PRINTS_INPUT},
    {PROGRAM, "dd", READ_ONLY, TEXT, do_dd},
    {PROGRAM, "dos2unix unix2dos", NOTHING, EDITED},
    {PROGRAM, "rm grm srm unlink", NOTHING, REMOVED},
        {WITH, "-r -R --recursive", NOTHING, REMOVED_TREE},
    {PROGRAM, "rimraf del-cli trash trash-put", NOTHING, REMOVED_TREE},
    {PROGRAM, "shred", NOTHING, WRITTEN, do_shred},
        {VALUE, "-n -s --iterations --size"},
        {COPIED, "--random-source"},
    {PROGRAM, "cp gcp ditto", NOTHING, DESTINATION},
        {DESTINATION, "-t --target-directory"},
        {VALUE, "-S --suffix"},
        {FLAG, "-[abcdfHilLnPpRrsTuvxXZ] --link --symbolic-link --archive "
         "--backup --force --dereference --no-clobber --no-target-directory "
         "--preserve --recursive --reflink --update --verbose"},
    {PROGRAM, "install ginstall", NOTHING, DESTINATION},
        {DESTINATION, "-t --target-directory"},
        {VALUE, "-m -o -g -S --mode --owner --group --suffix"},
        {FLAG, "-[bcCDpsTvZ] --strip --verbose"},
        {HELPER, "--strip-program"},
        {WITH, "-d --directory", NOTHING, APPENDED},
    {PROGRAM, "mv gmv", NOTHING, DESTINATION},
        {DESTINATION, "-t --target-directory"},
        {VALUE, "-S --suffix"},
        {FLAG, "-[bfhinTuvZ] --backup --force --no-clobber "
         "--no-target-directory --update --verbose"},
    {PROGRAM, "ln gln link", EDIT, DESTINATION},
        {DESTINATION, "-t --target-directory"},
        {VALUE, "-S --suffix"},
        {FLAG, "-[bfFhiLnPrsTv] --backup --force --no-dereference "
         "--no-target-directory --relative --symbolic --verbose"},
    {PROGRAM, "chmod chown chgrp chattr chflags setcap",
     PRIVILEGE, ALTERED, do_chmod},
        {TEXT, FIRST_OPERAND},
        {FLAG, "-[cfhHLPRv] --recursive --verbose"},
    {PROGRAM, "setfacl", PRIVILEGE, ALTERED},
        {TEXT, "-m -x --set"},
    {PROGRAM, "split csplit", EDIT, WRITTEN},
        {COPIED, FIRST_OPERAND},
        {VALUE, "-a -b -C -l -n --bytes --lines"},
        {FLAG, "-[dsz]"},
        {WRITTEN, "-f"},
        {HELPER, "--filter"},
    {PROGRAM, "gzip gunzip pigz bzip2 bunzip2 xz unxz lzma zstd unzstd",
     NOTHING, MOVED | PRINTS_DECODED},
        {VALUE, "-S --suffix"},
        {USED, "-D"},
        {SHOWN, "--files --files0 --filelist"},
        {WRITTEN, "-o --trace --output-dir-flat --output-dir-mirror"},
        {WITH, "-c --stdout --to-stdout",
         READ_ONLY, SHOWN | PRINTS_DECODED, do_tree},
        {WITH, "-l -t --list --test", READ_ONLY, USED},
    {PROGRAM, "zip", NOTHING, COPIED, do_tree},
        {WRITTEN, FIRST_OPERAND},
        {TEXT | MANY, "-x -i --exclude --include"},
        {TEXT, "-P"},
        {VALUE, "-n -t -Z"},
        {WRITTEN, "-O --out"},
        {HELPER, "-TT"},
        {FLAG, "-[DejmqrTuvXy] -FS --junk-paths --move --quiet "
         "--recurse-paths"},
    {PROGRAM, "unzip", READ_ONLY},
        {TEXT | MANY, "-x"},
        {TEXT, "-P"},
        {UNPACKED, "-d"},
        {WITH, "-p -c", READ_ONLY, SHOWN_IF_KNOWN},
        {WITH, "-l -t -v -z -Z", READ_ONLY},
        {ANY_OPERAND, "*", EDIT, TEXT | ONLY_LISTED, do_unzip},
            {FLAG, "-[aCfjLnoquX]"},
    {PROGRAM, "7z 7za rar", UNKNOWN, USED},
        {VALUE | JOINED, "-m -p -t"},
        {SUBCOMMAND, "a u", EDIT, COPIED | ONLY_LISTED},
            {WRITTEN, FIRST_OPERAND},
        {SUBCOMMAND, "l t", READ_ONLY},
    {PROGRAM, "vi vim nvim view nano emacs ed ex pbcopy xclip",
     UNKNOWN, SHOWN_IF_KNOWN},
    {PROGRAM, "code open xdg-open", UNKNOWN, USED},
    {PROGRAM, "gpg gpg2 age", UNKNOWN, SHOWN_IF_KNOWN},
        {USED, "-i --identity --homedir --import"},
        {WRITTEN, "-o --output"},
        {WITH, "--export-secret-*", SECRET_PRINT, USED},

    /* Interpreters and package managers */

    {PROGRAM, "python python2* python3 python3.* pypy pypy3",
     NOTHING, REST, do_interpreter},
        {VALUE, "-W -X"},
        {INLINE, "-c"},
        {PROJECT_COMMAND, "-m"},
    {PROGRAM, "json.tool", NOTHING, WRITTEN},
        {SHOWN, FIRST_OPERAND},
        {VALUE, "--indent"},
        {FLAG, "--sort-keys --compact --tab --json-lines --no-*"},
    {PROGRAM, "node nodejs tsx ts-node", NOTHING, REST, do_interpreter},
        {CODE, "-r --import --loader --require"},
        {VALUE, "--input-type"},
        {USED, "--env-file"},
        {INLINE, "-e -p -pe --eval --print"},
        {WITH, "--test --run", PROJECT_CODE, USED},
    {PROGRAM, "perl perl5* ruby lua luajit rscript julia osascript tclsh",
     NOTHING, REST, do_interpreter},
        {INLINE, "-e -E"},
        {VALUE | JOINED, "-i -M -m -I -F -r"},
    {PROGRAM, "php php8*", NOTHING, REST, do_interpreter},
        {VALUE, "-d -S"},
        {INLINE, "-r"},
    {PROGRAM, "deno", PROJECT_CODE, USED},
        {SUBCOMMAND, "eval", NOTHING, INLINE},
        {SUBCOMMAND, "run", NOTHING, REST, do_interpreter},
        {SUBCOMMAND, "install add", INSTALL},
        {SUBCOMMAND, "publish", NETWORK},
    {PROGRAM, "npx bunx pnpx", INSTALL, PROJECT_COMMAND, do_npx},
        NPX_OPTIONS,
    {PROGRAM, "uvx", INSTALL, PROJECT_COMMAND, do_npx},
        UVX_OPTIONS,
    {PROGRAM, "pipx", INSTALL},
        {SUBCOMMAND, "run", INSTALL, PROJECT_COMMAND, do_npx},
            UVX_OPTIONS,
        {SUBCOMMAND, "list", READ_ONLY},
    {PROGRAM, "npm pnpm yarn bun", INSTALL, USED},
        {VALUE, "--filter -F --workspace --registry"},
        {DIRECTORY, "-C --dir --cwd --prefix"},
        {FLAG, "-[grs] --global --recursive --silent"},
        {SUBCOMMAND, "create init", INSTALL, REST, do_create},
        {SUBCOMMAND, "install i in add ci update up upgrade uninstall remove "
         "rm un link rebuild dedupe prune global install-* clean-install "
         "audit/fix workspace/*/add workspace/*/remove", INSTALL},
        {SUBCOMMAND, "dlx x exec", INSTALL, PROJECT_COMMAND, do_npx},
            NPX_OPTIONS,
        {SUBCOMMAND, "unpublish prisma/*reset", INFRASTRUCTURE},
        {ANY_OPERAND, "db:drop db:reset db:wipe", INFRASTRUCTURE},
        {SUBCOMMAND, "view info show search outdated audit",
         NETWORK, TEXT, do_lookup},
        {SUBCOMMAND, "publish deprecate login adduser whoami "
         "ping dist-tag owner org access token "
         "npm/publish", NETWORK},
        {SUBCOMMAND, "ls list why explain root bin prefix help", READ_ONLY},
        {SUBCOMMAND, "config/set config/delete config/edit",
         OUTSIDE_WRITE, TEXT, do_exact_grant},
        {WITH, "-e --eval", NOTHING, USED},
            {INLINE, "-e --eval"},
        {SUBCOMMAND, "*", PROJECT_CODE, USED, do_script},
        {WITH, "-v", READ_ONLY},
    {PROGRAM, "uv poetry pipenv pdm hatch rye pixi conda mamba micromamba "
     "bundle bundler", INSTALL, USED},
        {VALUE, "--project --python -p -n --name --target"},
        {DIRECTORY, "--directory"},
        {FLAG, "-q --quiet"},
        {SUBCOMMAND, "tool/run", INSTALL, PROJECT_COMMAND, do_npx},
            UVX_OPTIONS,
        {SUBCOMMAND, "run exec", NOTHING, PROJECT_COMMAND, do_run_with},
            {VALUE, "--with --with-* --spec --extra --group --package -e "
             "--only-group"},
            {USED, "--env-file"},
            {FLAG, "-[mqsv] --no-* --all-* --frozen --locked --active "
             "--isolated --offline --quiet --dev --module --script "
             "--live-stream"},
        {SUBCOMMAND, "publish", NETWORK},
        {SUBCOMMAND, "list show tree info version check pip/list pip/show "
         "pip/tree pip/freeze pip/check env/list env/show env/info python/list "
         "tool/list config/list config/show", READ_ONLY},
        {SUBCOMMAND, "build venv init test fmt activate deactivate",
         PROJECT_CODE},
    {PROGRAM, "pip pip2 pip3 pip3.* gem composer cpan cpanm luarocks opam apt "
     "apt-get aptitude yum dnf zypper apk pacman brew port snap flatpak "
     "nix nix-env nix-shell pkg pod", INSTALL},
        {VALUE, "--target -t --root"},
        {SCRIPT, "--run"},
        {SUBCOMMAND, "services/start services/restart", PERSISTENCE},
        {SUBCOMMAND, "list ls show freeze check which leaves deps version",
         READ_ONLY},
        {SUBCOMMAND, "search info outdated index", NETWORK, TEXT, do_lookup},
        {SUBCOMMAND, "push yank trunk", NETWORK},
        {SUBCOMMAND, "test run run-script exec build validate dump-autoload",
         PROJECT_CODE, USED},
    {PROGRAM, "dpkg", INSTALL},
        {VALUE, "--root"},
        {WITH, "-l -L -s -S --list --listfiles --status --search "
         "--print-architecture", READ_ONLY},
    {PROGRAM, "apt-cache dpkg-query pkg-config", READ_ONLY},

    /* Build tools, compilers, linters and test runners */

    {PROGRAM, "cargo go mix swift dart flutter stack cabal",
     PROJECT_CODE, USED | PLUS_OPTIONS},
        {FLAG, "+*"},
        {DIRECTORY, "-C"},
        {CODE, "--manifest-path --package-path"},
        {ANY_OPERAND, "database/drop database/reset ecto.drop ecto.reset",
         INFRASTRUCTURE, USED},
        {SUBCOMMAND, "search", NETWORK, TEXT, do_lookup},
        {SUBCOMMAND, "login owner yank", NETWORK},
        {SUBCOMMAND, "exec", PROJECT_CODE, PROJECT_COMMAND},
        {SUBCOMMAND, "publish upload release hex.publish pub/publish "
         "package-registry/publish", NETWORK, USED, do_publish},
        {SUBCOMMAND, "install add get update fetch binstall deps.get pub "
         "mod/download mod/tidy mod/vendor mod/install "
         "tool/install run/*@*", INSTALL},
        {ANY_OPERAND, "*.go", PROJECT_CODE, USED, do_tests},
        {SUBCOMMAND, "env", OUTSIDE_WRITE},
            {AND_WITH, "-w -u"},
        {SUBCOMMAND, "version env help", READ_ONLY},
    {PROGRAM, "dotnet", PROJECT_CODE, USED},
        {CODE, "--project"},
        {ANY_OPERAND, "database/drop", INFRASTRUCTURE, USED},
        {SUBCOMMAND, "nuget/delete", INFRASTRUCTURE, USED},
        {SUBCOMMAND, "nuget/push", NETWORK, USED, do_publish},
        {SUBCOMMAND, "add restore tool/install tool/update tool/restore "
         "workload/install workload/update workload/restore new/install "
         "new/update new/restore", INSTALL},
    {PROGRAM, "make gmake bmake just task", PROJECT_CODE, USED, do_targets},
        {DIRECTORY, "-C --directory"},
        {CODE, "-f --file --makefile --justfile --taskfile"},
        {SCRIPT, "--eval"},
    {PROGRAM, "cmake gdb lldb perf entr", PROJECT_CODE, USED, do_launcher},
    {PROGRAM, "ninja meson ctest bazel buck2 scons autoconf autoreconf "
     "automake aclocal libtool xcodebuild ant dune mage turbo gulp grunt "
     "pre-commit prek lefthook husky lint-staged tox nox", PROJECT_CODE, USED},
        {DIRECTORY, "-C --directory"},
    {PROGRAM, "gradle gradlew mvn mvnw sbt lein goreleaser maturin mkdocs",
     PROJECT_CODE, USED, do_goals},
        {TEXT, "-x --exclude-task --tests -pl --projects"},
        {CODE, "-f --file --project-dir"},
    {PROGRAM, "lerna nx changeset", PROJECT_CODE, USED},
        {SUBCOMMAND, "publish release", NETWORK, USED, do_publish},
        {SUBCOMMAND, "exec", PROJECT_CODE, COMMAND_AFTER_DASHES},
    {PROGRAM, "rails rake prisma sequelize* knex typeorm alembic liquibase "
     "dbmate diesel sqlx goose django-admin manage.py artisan drizzle-kit",
     PROJECT_CODE, USED, do_targets},
        {TEXT, "-m --name"},
        {ANY_OPERAND, "db:schema:load db:migrate:reset db:migrate:undo:all "
         "db:truncate_all db:seed:replant migrate:fresh migrate:reset "
         "migrate:refresh reset flush dropAll", INFRASTRUCTURE, USED},
        {SUBCOMMAND, "downgrade/base", INFRASTRUCTURE, USED},
        {SUBCOMMAND, "migrate:rollback", INFRASTRUCTURE, USED},
            {AND_WITH, "--all"},
        {WITH, "--force-reset --accept-data-loss", INFRASTRUCTURE, USED},
        {SUBCOMMAND, "release release:*", NETWORK, USED, do_publish},
    {PROGRAM, "flyway", PROJECT_CODE, USED},
        {ANY_OPERAND, "clean", INFRASTRUCTURE, USED},
    {PROGRAM, "java", PROJECT_CODE, USED},
        {CODE, "-jar"},
    {PROGRAM, "cc c++ gcc g++ gcc-* g++-* *-gcc clang clang++ clang-* tcc as "
     "nasm ld ar ranlib strip rustc rustfmt rustdoc javac kotlinc scala ghc "
     "zig elixir swiftc protoc buf bison flex yacc lex doxygen mandoc gcov "
     "lcov", PROJECT_CODE, USED},
        {WRITTEN, "-o"},
    {PROGRAM, "gofmt goimports gofumpt golangci-lint staticcheck govulncheck "
     "gotestsum shellcheck shfmt cppcheck hadolint actionlint yamllint "
     "markdownlint* codespell typos swiftlint ktlint rspec rubocop phpunit "
     "pest phpstan php-cs-fixer bats shunit2 prove hugo jekyll",
     PROJECT_CODE, USED, do_tests},
    {PROGRAM, "pytest py.test pylint ruff black isort flake8 pycodestyle mypy "
     "pyright basedpyright ty bandit coverage sphinx-build uvicorn gunicorn "
     "flask streamlit jupyter", PROJECT_CODE, USED, do_tests},
        {TEXT, "-k -m"},
    {PROGRAM, "tsc vue-tsc eslint prettier biome oxlint stylelint knip jest "
     "vitest mocha jasmine ava tap c8 nyc playwright cypress storybook vite "
     "webpack rollup esbuild parcel babel swc tsup sass postcss tailwindcss "
     "next nuxt astro ng nodemon", PROJECT_CODE, USED, do_tests},
        {TEXT, "-t"},

    /* The network */

    {PROGRAM, "curl", NETWORK, SENT | PRINTS_DOWNLOAD, do_curl},
        {TEXT, "-X -A -u -U -e -m -x -w -r -C -Y -y -z -Q --request --user* "
         "--referer --max-* --retry --retry-delay --retry-max-time --data-raw "
         "--form-string --write-out --connect-timeout --range --continue-at "
         "--limit-rate --proto --proto-redir --noproxy --oauth2-bearer "
         "--proxy --resolve --connect-to --unix-socket --output-dir --quote"},
        {WRITTEN, "-o --output -D -c --cookie-jar --dump-header --trace "
         "--trace-ascii --stderr --libcurl --etag-save --hsts --alt-svc"},
        {COPIED, "-T --upload-file"},
        {SENT, "--url -d -F -H --data --data-* --form --json --header "
         "--url-query --variable"},
        {USED, "-K -E -b --config --key --cert --cacert --netrc-file --cookie"},
        {FLAG, "--netrc --head --get --next --remote-name"},
    {PROGRAM, "wget wget2 aria2c", NETWORK, TEXT | PRINTS_DOWNLOAD, do_wget},
        {TEXT, "-P -e -U -T -t -w -l -A -R -D --directory-prefix --execute "
         "--header --method --post-data --body-data --user --password "
         "--user-agent --timeout --tries --level"},
        {WRITTEN, "-O -o --output-document --output-file --save-cookies"},
        {APPENDED, "-a --append-output"},
        {USED, "--config --load-cookies --private-key"},
        {COPIED, "-i --post-file --body-file --input-file"},
    {PROGRAM, "http https xh xhs curlie",
     NETWORK, SENT | PRINTS_DOWNLOAD, do_httpie},
        {WRITTEN, "-o --output"},
        {TEXT, "-a -A -p --auth --auth-type --print --pretty --raw --timeout "
         "--verify --session --proxy"},
        {FLAG, "-[bdfFhIjv] --json --form --body --headers --verbose --follow "
         "--download --check-status --ignore-stdin"},
    {PROGRAM, "ssh mosh autossh", NETWORK, REST | PRINTS_DOWNLOAD, do_ssh},
        {TEXT, FIRST_OPERAND},
        {VALUE, "-o -J -F -S -P -c -l -p -L -R -D -W -w -b -B -e -I -m -O -Q"},
        {USED, "-i"},
        {APPENDED, "-E"},
    {PROGRAM, "scp", NOTHING, TEXT, do_scp},
        {VALUE, "-o -J -F -S -P -c -l"},
        {USED, "-i"},
    {PROGRAM, "rsync", NOTHING, DESTINATION, do_rsync},
        {TEXT, "--exclude --include -f --filter -e --rsh --chmod --chown -B "
         "-M --bwlimit --timeout --port --max-size --min-size --rsync-path"},
        {USED, "--exclude-from --include-from --password-file"},
        {SHOWN, "--files-from"},
        {APPENDED, "--log-file"},
        {UNPACKED, "--backup-dir"},
        {FLAG, "-[aAbcCdEgHhiIkKlLmnoOpPqrRStuvWxXz] --del --delete* "
         "--dry-run --archive --recursive --verbose --progress --stats "
         "--compress --partial --checksum --update --no-* --ignore-* --*links "
         "--itemize-changes --human-readable --remove-*-files --quiet "
         "--mkpath"},
    {PROGRAM, "nc ncat netcat nc.* socat telnet",
     NETWORK, TEXT, do_socket},
        {VALUE, "-w -p -s -i -q -x -X -W"},
    {PROGRAM, "dig nslookup host drill kdig delv dog doggo",
     NETWORK, TEXT | PRINTS_DOWNLOAD, do_probe},
        {VALUE, "-p"},
        {SHOWN, "-f"},
    {PROGRAM, "ping ping6 traceroute mtr whois ssh-keyscan",
     NETWORK, TEXT, do_probe},
        {VALUE, "-c -i -t -W -w"},
    {PROGRAM, "fetch lynx w3m lwp-request",
     NETWORK, SENT | PRINTS_DOWNLOAD, do_exact_grant},
        {WRITTEN, "-o --output"},
    {PROGRAM, "nmap ftp sftp tftp ssh-copy-id ngrok mail sendmail",
     NETWORK, SHOWN_IF_KNOWN, do_exact_grant},
        {USED, "-i"},
    {PROGRAM, "rclone twine svn hg vercel netlify wrangler firebase supabase "
     "railway", NETWORK, SHOWN_IF_KNOWN | MAY_DESTROY},
        {ANY_OPERAND, "db/reset", INFRASTRUCTURE, SHOWN_IF_KNOWN},
        {SUBCOMMAND, "purge delete remove *:delete sync bisync move "
         "deletefile rmdirs", INFRASTRUCTURE, SHOWN_IF_KNOWN},
        {SUBCOMMAND, "d1/execute", NETWORK, TEXT, do_hosted_sql},
            {TEXT, "--command --file"},
    {PROGRAM, "openssl", UNKNOWN, TEXT | PRINTS_DECODED},
        {SHOWN, "-in"},
        {WRITTEN, "-out -keyout"},
        {USED, "-key -inkey"},
        {SUBCOMMAND, "s_client s_server",
         NETWORK, TEXT, do_socket},
        {SUBCOMMAND, "base64", READ_ONLY, SHOWN | PRINTS_DECODED},
        {SUBCOMMAND, "rand version dgst sha* md5 x509",
         READ_ONLY, USED | PRINTS_DECODED},
    {PROGRAM, "ssh-keygen ssh-add", UNKNOWN, USED},
        {USED, "-f"},
    {PROGRAM, "gh glab", NETWORK, TEXT | PRINTS_DOWNLOAD, do_gh},
        {TEXT, "-R --repo -t --title -b --body -q --jq --json -H --hostname"},
        {COPIED, "-F --body-file"},
        {SUBCOMMAND, "api", NETWORK, TEXT | PRINTS_DOWNLOAD},
            {COPIED, "--input"},
            {SENT, "-F --field"},
            {TEXT, "-X --method -f --raw-field --header --template --cache"},
        {SUBCOMMAND, "auth/token auth/git-credential", SECRET_PRINT},
            {FLAG, "-t"},
        {SUBCOMMAND, "auth/status", SECRET_PRINT},
            {AND_WITH, "-t --show-token"},
            {FLAG, "-t"},
        {SUBCOMMAND, "repo/sync", FORCE_PUSH},
            {AND_WITH, "--force"},
        {SUBCOMMAND, "pr/checkout", DISCARD_WORK},
            {AND_WITH, "-f --force"},
        {SUBCOMMAND, "*/delete */delete-* */remove */rm", INFRASTRUCTURE},
        {SUBCOMMAND, "gist/create gist/upload gist/edit release/create "
         "release/upload release/edit secret/set variable/set",
         NETWORK, SHOWN_IF_KNOWN},
            {TEXT, "-d -n --notes"},
            {COPIED, "--env-file"},
        {SUBCOMMAND, "pr/view pr/list pr/ls pr/status pr/checks pr/diff "
         "mr/view mr/list mr/ls mr/diff issue/view issue/list issue/ls "
         "issue/status run/view run/list run/ls run/watch repo/view repo/list "
         "repo/ls release/view release/list release/ls workflow/view "
         "workflow/list workflow/ls label/list label/ls auth/status",
         QUERY, TEXT | PRINTS_DOWNLOAD},
        {SUBCOMMAND, "version help", READ_ONLY},

    /* Wrappers and runners, which run another command */

    {PROGRAM, "env genv cross-env", NOTHING, COMMAND, do_env},
        {TEXT, "-S --split-string -P"},
        {ASSIGNED, "-u --unset"},
        {DIRECTORY, "-C --chdir"},
        {FLAG, "-[iv] --ignore-environment --null --*-signal"},
    {PROGRAM, "command", NOTHING, COMMAND | BUILTIN},
        {FLAG, "-p"},
        {WITH, "-v -V", READ_ONLY, REST, do_path},
    {PROGRAM, "builtin exec noglob nocorrect", NOTHING, COMMAND | BUILTIN},
        {TEXT, "-a"},
        {FLAG, "-[cl]"},
    {PROGRAM, "nohup busybox toybox unbuffer chronic "
     "fakeroot shx ssh-agent", NOTHING, COMMAND},
    {PROGRAM, "setsid caffeinate", NOTHING, COMMAND},
        {VALUE, "-t"},
        {FLAG, "-[cdfimsuw] --fork --wait"},
    {PROGRAM, "arch", NOTHING, COMMAND | PRINTS_NUMBER},
        {VALUE, "-arch"},
        {FLAG, "-arm64 -arm64e -x86_64 -i386"},
    {PROGRAM, "time gtime", NOTHING, COMMAND},
        {TEXT, "-f --format"},
        {WRITTEN, "-o --output"},
        {FLAG, "-[ahlpqv] --append --portability --verbose"},
    {PROGRAM, "nice ionice stdbuf", NOTHING, COMMAND},
        {VALUE, "-n -c -i -o -e --adjustment --output"},
        {FLAG, "-t"},
    {PROGRAM, "timeout gtimeout", NOTHING, COMMAND},
        {TEXT, FIRST_OPERAND},
        {VALUE, "-s -k --signal --kill-after"},
        {FLAG, "-[fpv] --foreground --preserve-status --verbose"},
    {PROGRAM, "taskset chrt faketime", NOTHING, COMMAND},
        {TEXT, FIRST_OPERAND},
        {FLAG, "-[abcfior] --cpu-list"},
    {PROGRAM, "flock", NOTHING, COMMAND},
        {TEXT, FIRST_OPERAND},
        {VALUE, "-w -E --timeout --wait"},
        {SCRIPT, "-c --command"},
        {FLAG, "-[eFnosux] --nonblock --shared --exclusive"},
    {PROGRAM, "xargs gxargs", NOTHING, COMMAND, do_xargs},
        {TEXT, "-I -J -E -d --delimiter"},
        {VALUE, "-n -P -L -R -S -s --max-args --max-procs --max-chars"},
        {SHOWN, "-a --arg-file"},
        {FLAG, "-[oprtx] --null --no-run-if-empty --verbose"},
        {VALUE | JOINED, "-i -e -l --replace --eof --max-lines"},
    {PROGRAM, "parallel", NOTHING, REST, do_unmodelled},
    {PROGRAM, "watch", NOTHING, REST | ONLY_LISTED, do_eval},
        {VALUE, "-n --interval"},
        {FLAG, "-[bcdegptwx] --color --differences --exec --no-title"},
    {PROGRAM, "script", SHELL, COMMAND},
        {WRITTEN, FIRST_OPERAND},
        {SCRIPT, "-c --command"},
        {FLAG, "-[aefFq] --append --flush --quiet --return"},
    /* The output filter has a few commands of its own. */
    {PROGRAM, "rtk", NOTHING, COMMAND},
        {FLAG, "-[uv] --ultra-compact --skip-env"},
        {SUBCOMMAND, "read json log smart", READ_ONLY, SHOWN},
        {SUBCOMMAND, "proxy err test summary", NOTHING, COMMAND},
    /* These also trace the command, confine it or repeat it. */
    {PROGRAM, "strace ltrace", PROJECT_CODE, COMMAND},
        {VALUE, "-e -s -p -P"},
        {WRITTEN, "-o"},
        {FLAG, "-[cCfFiqrtTvwxyzZ]"},
    {PROGRAM, "valgrind xvfb-run ccache sccache xcrun watchexec",
     PROJECT_CODE, PROJECT_COMMAND},
        {VALUE, "-e -s -w"},
        {WRITTEN, "--log-file"},
        {FLAG, "-[acqrv] --auto-servernum"},
    {PROGRAM, "hyperfine concurrently", PROJECT_CODE, SCRIPT},
        {VALUE, "-w -r -n --warmup --runs --names"},
        {SCRIPT, "-p --prepare"},
        {WRITTEN, "--export-*"},
    {PROGRAM, "proxychains* torsocks firejail unshare nsenter setpriv sshpass "
     "wsl", UNKNOWN, COMMAND},
        {VALUE, "-l -p"},
    {PROGRAM, "tmux screen", UNKNOWN, USED, do_launcher},
    {PROGRAM, "sudo doas pkexec", PRIVILEGE, COMMAND, do_env},
        {VALUE, "-u -g -p -h -C -T -U --user --group --prompt"},
        {DIRECTORY, "-D --chdir"},
        {FLAG, "-[AbBEHiKklnNPSsv] --login --shell --non-interactive "
         "--preserve-env --set-home --stdin"},
        {WITH, "-e --edit", PRIVILEGE, EDITED},
    {PROGRAM, "su runuser", PRIVILEGE, COMMAND, do_env},
        {TEXT, FIRST_OPERAND},
        {VALUE, "-s -g -u --shell"},
        {SCRIPT, "-c --command"},
        {FLAG, "-[lmp] --login"},
        {WITH, "-u", PRIVILEGE, COMMAND},
    {PROGRAM, "aq agent-quarantine", READ_ONLY},
        {VALUE, "-c --cwd --workspace --policy"},
        {WRITTEN, "-o --output"},
        {SUBCOMMAND, "undo", READ_ONLY},
            {AND_WITH, "--list"},
        {SUBCOMMAND, "policy/trust policy/init allow revoke undo", TAMPER},
        {SUBCOMMAND, "hook", TAMPER},
            {AND_WITH, "--install --uninstall"},
        {SUBCOMMAND, "run", NOTHING, COMMAND},
            {VALUE, "--log-dir --mode --non-interactive --allow --intercept "
             "--watch"},
            {FLAG, "--json --no-preflight --sanitize-env --fail-on-refusal"},
        {SUBCOMMAND, "shim", NOTHING, COMMAND},
    /* They choose the version of a tool. */
    {PROGRAM, "mise asdf rtx nvm fnm pyenv rbenv rustup volta devbox",
     PROJECT_CODE, USED},
        {DIRECTORY, "-C --cd"},
        {SUBCOMMAND, "run/stable* run/beta* run/nightly* run/1.* exec/1* "
         "exec/2* exec/v1* exec/v2*", NOTHING, PROJECT_COMMAND},
        {SUBCOMMAND, "x exec", NOTHING, COMMAND_AFTER_DASHES},
            {SCRIPT, "-c --command"},
        {SUBCOMMAND, "run", PROJECT_CODE, COMMAND_AFTER_DASHES},
            {VALUE, "--node"},
        {SUBCOMMAND, "install i use up upgrade update self-update add plugin* "
         "toolchain component target", INSTALL},
        {SUBCOMMAND, "ls list current which where version versions show",
         READ_ONLY},
    {PROGRAM, "corepack", NOTHING, PROJECT_COMMAND},
        {SUBCOMMAND, "install prepare use up", INSTALL},
    /* They keep secrets, and put them in the environment of a command. */
    {PROGRAM, "doppler op infisical vault sops direnv dotenvx aws-vault "
     "chamber", SECRET_PRINT, USED | MAY_DESTROY},
        {SUBCOMMAND, "run", NOTHING, COMMAND_AFTER_DASHES},
            {VALUE, "-p -c --project --config --env"},
            {USED, "-f --env-file"},
            {SCRIPT, "--command"},
        {SUBCOMMAND, "exec", NOTHING, COMMAND_AFTER_DASHES},
            {TEXT, FIRST_OPERAND},
    {PROGRAM, "dotenv env-cmd", SECRET_PRINT, COMMAND_AFTER_DASHES},
        {USED, "-e -f --file"},
        {VALUE, "-v"},
        {SUBCOMMAND, "run", SECRET_PRINT, COMMAND_AFTER_DASHES},

    /* Databases, clouds and containers */

    {PROGRAM, "psql pgcli pg_dump pg_dumpall pg_restore pg_isready createdb",
     NETWORK, USED, do_sql},
        {TEXT, "-c --command -h --host -d --dbname -U -p -v -F --username "
         "--port"},
        {USED, "-f --file"},
        {WRITTEN, "-o --output"},
    {PROGRAM, "mysql mariadb mycli mysqldump", NETWORK, USED, do_sql},
        {TEXT, "-e --execute -h --host -u --user -P --port -D -S"},
        {VALUE | JOINED, "-p"},
    {PROGRAM, "mongo mongosh mongodump mongorestore redis-cli valkey-cli "
     "clickhouse* cqlsh sqlcmd", NETWORK, USED, do_sql},
        {TEXT, "-e -q -Q --eval --execute --query -h --host -u --uri -p "
         "--port -a -n -S"},
        {USED, "-f --file"},
    {PROGRAM, "sqlite3 duckdb", INLINE_CODE, USED, do_local_sql},
        {TEXT, "-cmd -c"},
        {USED, "-init"},
    {PROGRAM, "dropdb dropuser", INFRASTRUCTURE},
    {PROGRAM, "terraform tofu terragrunt pulumi cdk serverless sls vagrant",
     NETWORK, USED | MAY_DESTROY},
        {ANY_OPERAND, "destroy remove down", INFRASTRUCTURE},
        {SUBCOMMAND, "apply", INFRASTRUCTURE},
            {AND_WITH, "-destroy --destroy -replace"},
        {SUBCOMMAND, "state/rm state/delete state/push stack/rm stack/delete "
         "stack/push workspace/rm workspace/delete workspace/push",
         INFRASTRUCTURE},
        {SUBCOMMAND, "ssh", NETWORK, TEXT, do_remote_command},
            {TEXT, "-c --command"},
        {SUBCOMMAND, "fmt validate version", PROJECT_CODE},
    {PROGRAM, "kubectl oc helm kind minikube k3d eksctl aws gcloud gsutil bq "
     "az doctl fly flyctl heroku mysqladmin", NETWORK, USED | MAY_DESTROY},
        {TEXT, "-n --namespace --context --profile --region --project -o "
         "--output -l"},
        {USED, "--kubeconfig"},
        {SUBCOMMAND, "get/*secret*", SECRET_PRINT},
        {SUBCOMMAND, "get describe", NETWORK},
        {SUBCOMMAND, "exec rsh debug run ssh compute/ssh ecs/execute-command",
         NETWORK, TEXT | MAY_DESTROY, do_remote_command},
            {TEXT, "-c -C --command -a --app"},
        {ANY_OPERAND, "delete delete-* *-delete destroy uninstall drain drop "
         "terminate-* rb rm purge* *:destroy *:reset deregister-* *-deletion",
         INFRASTRUCTURE},
        {SUBCOMMAND, "un", INFRASTRUCTURE},
        {ANY_OPERAND, "sync rsync", INFRASTRUCTURE},
            {AND_WITH, "-d --delete --delete-*"},
        {SUBCOMMAND, "apply replace", INFRASTRUCTURE},
            {AND_WITH, "--prune --force"},
        {ANY_OPERAND, "*secret* *access-token get-*-token get-*-password "
         "export-credentials", SECRET_PRINT},
        {WITH, "--with-decryption", SECRET_PRINT},
        {SUBCOMMAND, "config/view", SECRET_PRINT},
            {AND_WITH, "--raw --flatten"},
        {SUBCOMMAND, "configure/get auth/token", SECRET_PRINT},
        {SUBCOMMAND, "query", NETWORK, TEXT, do_hosted_sql},
        {SUBCOMMAND, "cp rsync mv s3/cp s3/sync s3/rsync s3/mv storage/cp "
         "storage/sync storage/rsync storage/mv", NETWORK, TEXT, do_far_copy},
            {TEXT, "--exclude --include -c"},
    {PROGRAM, "docker podman nerdctl docker-compose podman-compose", UNKNOWN},
        {VALUE | LEADING, "-H -c -l"},
        {VALUE, "-f -p --host --context --config --log-level --project-* "
         "--profile --file"},
        {USED, "--env-file"},
        {FLAG, "-D --debug --tls*"},
        {SUBCOMMAND, "run create exec container/run container/create "
         "container/exec compose/run compose/create compose/exec service/run "
         "service/create service/exec", CONTAINER, REST, do_container},
            {USED, "--env-file"},
            {FLAG, "-[diPqtT] --rm --detach --interactive --tty --init "
             "--privileged --read-only --publish-all --quiet --no-* --build "
             "--service-ports --help --remove-orphans --oom-kill-disable "
             "--sig-proxy --use-aliases --replace --use-api-socket "
             "--quiet-pull --disable-content-trust"},
            {TEXT, "-e -p -v -w -u -l -h -m -c -a --*"},
        {SUBCOMMAND, "volume/create", CONTAINER, TEXT, do_container},
            {TEXT, "-o --opt"},
        {SUBCOMMAND, "volume/rm volume/remove volume/prune system/prune "
         "system/reset stack/rm stack/remove service/rm service/remove "
         "secret/rm secret/remove machine/rm machine/reset", INFRASTRUCTURE},
            {FLAG, "-f"},
        {ANY_OPERAND, "down rm remove", INFRASTRUCTURE},
            {AND_WITH, "-v --volumes"},
            {FLAG, "-f"},
        {ANY_OPERAND, "prune", CONTAINER, TEXT | MAY_DESTROY},
        {SUBCOMMAND, "pull push login search image/pull image/push "
         "compose/pull compose/push", NETWORK},
        {ANY_OPERAND, "build", NETWORK},
            {AND_WITH, "--push"},
        {SUBCOMMAND, "cp container/cp compose/cp",
         CONTAINER, TEXT, do_far_copy},
        {SUBCOMMAND, "ps images logs version info stats top port history ls "
         "container/ls container/list container/ps container/logs image/ls "
         "image/list volume/ls volume/list network/ls network/list compose/ls "
         "compose/ps compose/logs compose/version context/ls context/list",
         READ_ONLY},
            {FLAG, "-f"},
        {ANY_OPERAND, "up start restart attach build buildx stop down kill rm "
         "rmi inspect config tag", CONTAINER},
            {TEXT, "-t --tag"},

    /* Processes, disks and services */

    {PROGRAM, "seq nproc id whoami uname uuidgen logname",
     READ_ONLY, TEXT | PRINTS_NUMBER},
    {PROGRAM, "top lsof netstat free uptime vmstat lsblk lscpu w groups "
     "locale getconf sw_vers lsb_release atq", READ_ONLY},
    {PROGRAM, "date gdate", READ_ONLY, TEXT | PRINTS_NUMBER},
        {VALUE, "-d -r -v --date"},
        {SHOWN, "-f --file"},
        {VALUE | JOINED, "-I"},

        /* On BSD, -j only converts a date, and -f gives its format. */
        {WITH, "-j", READ_ONLY, TEXT | PRINTS_NUMBER},
            {VALUE, "-f"},
        {WITH, "-s --set", UNKNOWN},
        {SUBCOMMAND, "0* 1* 2*", UNKNOWN},
    {PROGRAM, "hostname", READ_ONLY, TEXT | PRINTS_NUMBER},
        {SUBCOMMAND, "*", UNKNOWN, USED},
        {WITH, "-F --file -b --boot", UNKNOWN, USED},
    {PROGRAM, "printenv", NOTHING, TEXT, do_printenv},
        {ANY_OPERAND, "*", READ_ONLY, SHOWN_VARIABLE},
    {PROGRAM, "ps", READ_ONLY},
        {VALUE, "-o -O -p -u -C -U -g -G -t --pid --ppid --sort --format "
         "--user"},

        /* It prints the environment of each process. */
        {WITH, "-E", SECRET_PRINT},
        {SUBCOMMAND, "*e*", SECRET_PRINT},
        {ANY_OPERAND, "e ew*", SECRET_PRINT},
    {PROGRAM, "ss", READ_ONLY},
        {SHOWN, "-F --filter"},
        {WRITTEN, "-D --diag"},
        {WITH, "-K --kill", UNKNOWN},
    {PROGRAM, "findmnt blkid", READ_ONLY},
        {SHOWN, "-F --tab-file"},
        {WRITTEN, "-c --cache-file"},
    {PROGRAM, "kill pkill killall", UNKNOWN, TEXT | BUILTIN, do_kill},
    {PROGRAM, "pgrep pidof", READ_ONLY, TEXT, do_kill},
    {PROGRAM, "mkfs mkfs.* mke2fs mkswap mkdosfs mkntfs newfs* blkdiscard "
     "pvcreate", UNKNOWN, FORMATTED},
    {PROGRAM, "fdisk sfdisk cfdisk gdisk sgdisk parted", UNKNOWN, FORMATTED},
        {ANY_OPERAND, "mklabel mktable mkpart rm resizepart",
         UNKNOWN, FORMATTED},
        {WITH, "-Z -z -o -n --zap* --clear --new --delete", UNKNOWN, FORMATTED},
        {WITH, "-l --list -p --print --dump -J --json", UNKNOWN},
        {ANY_OPERAND, "print", UNKNOWN},
    /* These only look at a disk, unless they are told more. */
    {PROGRAM, "wipefs badblocks cryptsetup nvme", UNKNOWN, USED},
        {WITH, "-a --all -o --offset -w", UNKNOWN, FORMATTED},
        {ANY_OPERAND, "luksFormat luksErase erase reencrypt format sanitize",
         UNKNOWN, FORMATTED},
    {PROGRAM, "diskutil", UNKNOWN},
        {ANY_OPERAND, "erase* zeroDisk randomDisk secureErase partitionDisk "
         "reformat deleteContainer deleteVolume", DISK_DESTRUCTION},
    {PROGRAM, "crontab", PERSISTENCE},
        {VALUE, "-u"},
        {WITH, "-r", OUTSIDE_WRITE},
        {WITH, "-l", READ_ONLY},
    {PROGRAM, "at batch", PERSISTENCE},
        {WITH, "-l -c", READ_ONLY},
    {PROGRAM, "systemctl launchctl service loginctl update-rc.d rc-update "
     "chkconfig", UNKNOWN},
        {VALUE, "-t -p -H -M --type --property"},
        {FLAG, "-[alq] --user --system --all --no-pager"},
        {SUBCOMMAND, "status show cat is-* list list-* print", READ_ONLY},
        {ANY_OPERAND, "enable reenable link preset* edit add-wants "
         "add-requires load bootstrap submit enable-linger defaults add on",
         PERSISTENCE},
    {PROGRAM, "systemd-run", UNKNOWN, COMMAND},
        {VALUE, "-u -p --unit --property"},
        {FLAG, "-[dPqt] --user --scope --wait"},
        {WITH, "--on-*", PERSISTENCE, REST},
    {PROGRAM, "pass gopass", SECRET_PRINT, TEXT | MAY_DESTROY},
        {SUBCOMMAND, "ls list find init insert edit rm mv cp git",
         UNKNOWN, TEXT | MAY_DESTROY},
    {PROGRAM, "security secret-tool keyring bw rbw lpass keepassxc-cli",
     UNKNOWN, TEXT | MAY_DESTROY},
        {SUBCOMMAND, "find-*-password dump-keychain export show lookup get",
         SECRET_PRINT},

    {LAST_ROW, ""}};
/* clang-format on */

/* A name that is spelled out comes before one that a pattern fits. */
const Row *find_program_row(const char *name) {
    const Row *row, *fitting = NULL;

    for (row = program_table; row->kind != LAST_ROW; row++) {
        if (row->kind != PROGRAM || !one_of(name, row->names))
            continue;
        if (strstr(row->names, name))
            return row;
        fitting = fitting ? fitting : row;
    }
    return fitting;
}

ProgramClass program_class(const char *name) {
    const Row *row = find_program_row(name);
    const Row *next = row;

    if (!row)
        return NO_ROW;
    if (row->handler == do_shell)
        return IS_SHELL;
    if (row->handler == do_interpreter)
        return IS_INTERPRETER;
    if (ROLE_OF(row->operands) == COMMAND || one_of("aq", row->names))
        return IS_WRAPPER;

    /* One with forms may do more than build. */
    while (is_option_row(++next))
        continue;
    return row->rule == PROJECT_CODE && next->kind == PROGRAM ? IS_BUILD_TOOL
                                                              : IS_OTHER;
}
