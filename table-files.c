/* The rows of the programs that change files.
 * judge.h says how a row is written. */
#define INSIDE_JUDGE
#include "judge.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

const Program file_programs[] = {
    /* rmdir only takes an empty directory, and so loses nothing either. */
    {"mkdir mkfifo rmdir", NOTHING,
     "operands: appended...; value: -m --mode; prints: nothing"},

    {"touch", NOTHING,
     "operands: appended...; text: -d -r --date --reference; value: -t; "
     "prints: nothing"},

    {"truncate fallocate", NOTHING,
     "operands: written...; text: -r --reference; "
     "value: -s -l --size --length; prints: nothing"},

    {"mktemp", NOTHING,
     "operands: text...; value: -p --suffix; joined: --tmpdir; "
     "prints: nothing",
     do_path_text},

    {"tee sponge", NOTHING, "operands: written...; prints: input", do_tee},
    {"with -a|--append", NOTHING, "operands: appended...; prints: input"},

    {"dd", READ_ONLY, "operands: text...", do_dd},

    {"dos2unix unix2dos", NOTHING, "operands: edited..."},

    {"rm grm srm unlink", NOTHING, "operands: removed...; prints: nothing"},
    {"with -r|-R|--recursive", NOTHING,
     "operands: removed-tree...; prints: nothing"},

    {"rimraf del-cli trash trash-put", NOTHING,
     "operands: removed-tree...; prints: nothing"},

    {"shred", NOTHING,
     "operands: written...; value: -n -s --iterations --size; "
     "copied: --random-source",
     do_shred},

    {"cp gcp ditto", NOTHING,
     "operands: copied... destination; destination: -t --target-directory; "
     "value: -S --suffix; flags: -[abcdfHiLnPpRrTuvxXZ] --archive --backup "
     "--force --dereference --no-clobber --no-target-directory --preserve "
     "--recursive --reflink --update --verbose; prints: nothing"},
    {"with -s|--symbolic-link", NOTHING,
     "operands: symlinked... destination; flags: -s --symbolic-link; "
     "prints: nothing"},
    {"with -l|--link", NOTHING,
     "operands: linked... destination; flags: -l --link; prints: nothing"},

    {"install ginstall", NOTHING,
     "operands: copied... destination; destination: -t --target-directory; "
     "value: -m -o -g -S --mode --owner --group --suffix; "
     "flags: -[bcCDpsTvZ] --strip --verbose; "
     "helper-command: --strip-program; prints: nothing"},
    {"with -d|--directory", NOTHING, "operands: appended...; prints: nothing"},

    {"mv gmv", NOTHING,
     "operands: moved... destination; destination: -t --target-directory; "
     "value: -S --suffix; flags: -[bfhinTuvZ] --backup --force --no-clobber "
     "--no-target-directory --update --verbose; prints: nothing"},

    {"ln gln link", EDIT,
     "operands: linked... destination; destination: -t --target-directory; "
     "value: -S --suffix; flags: -[bfFhiLnPrsTv] --backup --force "
     "--no-dereference --no-target-directory --relative --symbolic "
     "--verbose; prints: nothing"},
    {"with -s|--symbolic", EDIT,
     "operands: symlinked... destination; prints: nothing"},

    {"chmod chown chgrp chattr chflags setcap", PRIVILEGE,
     "operands: text altered...; flags: -[cfhHLPRv] --recursive --verbose",
     do_chmod},
    {"setfacl", PRIVILEGE, "operands: altered...; text: -m -x --set"},

    {"split csplit", EDIT,
     "operands: copied written...; value: -a -b -C -l -n --bytes --lines; "
     "flags: -[dsz]; written: -f; helper-command: --filter"},

    {"gzip gunzip pigz bzip2 bunzip2 xz unxz lzma zstd unzstd", NOTHING,
     "operands: moved...; value: -S --suffix; used: -D; "
     "shown: --files --files0 --filelist; "
     "written: -o --trace --output-dir-flat --output-dir-mirror; "
     "prints: decoded"},
    {"with -c|--stdout|--to-stdout", READ_ONLY,
     "operands: shown...; prints: decoded", do_compress},
    {"with -l|-t|--list|--test", READ_ONLY, "operands: used..."},

    {"zip", NOTHING,
     "operands: written copied...; list: -x -i --exclude --include; "
     "text: -x -i -P --exclude --include; value: -n -t -Z; "
     "written: -O --out; helper-command: -TT; "
     "flags: -[DejmqrTuvXy] -FS --junk-paths --move --quiet --recurse-paths",
     do_zip},

    {"unzip", READ_ONLY,
     "operands: text...; list: -x; text: -x -P; unpacked: -d"},
    {"with -p|-c", READ_ONLY, "operands: shown-if-known..."},
    {"with -l|-t|-v|-z|-Z", READ_ONLY, "operands: text..."},
    {"with ... *", EDIT,
     "operands: text...; flags: -[aCfjLnoquX]; unlisted: asks", do_unzip},

    {"7z 7za rar", UNKNOWN, "operands: used...; joined: -m -p -t"},
    {"with a|u", EDIT, "operands: written copied...; unlisted: asks"},
    {"with l|t", READ_ONLY, "operands: text..."},

    {"vi vim nvim view nano emacs ed ex pbcopy xclip", UNKNOWN,
     "operands: shown-if-known..."},

    {"code open xdg-open", UNKNOWN, "operands: used..."},

    {"gpg gpg2 age", UNKNOWN,
     "operands: shown-if-known...; used: -i --identity --homedir --import; "
     "written: -o --output"},
    {"with --export-secret-*", SECRET_PRINT, "operands: used..."},

    {NULL}};
