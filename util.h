/* The helpers (util.c) and the parsers of JSON and YAML (mini-json.c,
 * mini-yaml.c). They know nothing of the product. */

/* POSIX, and each system's switch for the few things beyond it that all of
 * them have: flock, cfmakeraw, d_type, SIGWINCH and TIOCGWINSZ. FreeBSD has no
 * such switch, and shows everything by default. */
#if !defined(__FreeBSD__) && !defined(__DragonFly__)
#define _XOPEN_SOURCE 700
#define _DEFAULT_SOURCE 1
#define _BSD_SOURCE 1
#define _DARWIN_C_SOURCE 1
#define _NETBSD_SOURCE 1
#endif

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>

#include <glob.h>
#include <limits.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

#if !defined(__GNUC__) && !defined(__attribute__)
#define __attribute__(hint)
#endif
#define NORETURN __attribute__((noreturn))

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define MIB (1024L * 1024)
#define DAY (24L * 60 * 60)

/* Memory. Allocation cannot fail. Everything lives in one arena and
 * is let go all at once, but for what keep() returns. */

typedef struct {
    void *chunk;
    size_t used, size;
    size_t total; /* of all chunks but the first */
} Mark;

void *alloc(size_t size); /* cleared */
Mark arena_mark(void);
void arena_release(Mark mark);
void *keep(void *old, size_t size);
void *keep_zeros(size_t size);
char *keep_text(char *old, const char *text);

/* The one meter of work. It grows as time does, with memory taken, patterns
 * tried and system calls made, but reads the same on every machine. It wraps
 * around, so only the difference of two readings means anything. */
extern unsigned long work_done;
#define WORK_OF_SYSTEM_CALL 128

/* Strings, and one that grows. */

typedef struct {
    char *s;
    size_t len, cap;
} Buf;

void put_n(Buf *buf, const char *text, size_t len);
void put(Buf *buf, const char *text);
void put_char(Buf *buf, int c);
const char *text_of(const Buf *buf);

int equal(const char *a, const char *b); /* a may be NULL */
int starts_with(const char *text, const char *prefix);
const char *or_else(const char *text, const char *fallback);
const char *format(const char *fmt, ...) __attribute__((format(printf, 1, 2)));
const char *concat(const char *a, const char *b, const char *c);
const char *decimal(unsigned long number);
const char *counted(unsigned long count, const char *noun);
const char *timestamp_of(time_t moment);
const char *copy_of(const char *text);
char *copy_n(const char *text, size_t len);
const char *up_to(const char *text, const char *stops);
const char *after_last(const char *text, int c);
const char *next_line(const char *text);
const char *lower(const char *text);
const char *replace(const char *text, const char *from, const char *to);
const char *shorten(const char *text, size_t limit);
const char *percent_encoded(const char *text, const char *others);
const char *percent_decoded(const char *text);
unsigned long hash(const char *text, unsigned long seed);
unsigned long hash32(const char *text);
const char *sha256(const char *text); /* in hex */

/* A hash table. A value is never 0, which table_get() gives for none. */

typedef struct {
    unsigned long key;
    long value;
} TableEntry;

typedef struct {
    TableEntry *entries;
    size_t size, count;
} Table;

long table_get(const Table *table, unsigned long key);
void table_set(Table *table, unsigned long key, long value);

/* Lists of strings, passed by value. */

typedef struct {
    const char **v; /* ends in NULL, unless n is 0 */
    int n, cap;
} List;

#define END ((const char *)0)

void push(List *list, const char *text);
void push_once(List *list, const char *text);
List list_of(const char *first, ...); /* the items, then END */
List extend(List list, List more);
List slice(List list, int from);
const char *shift(List *list);
List mapped(List list, const char *(*change)(const char *));
int listed(List list, const char *text);
List split(const char *text, const char *separators);
const char *join(List list, const char *separator);
void keep_item(List *list, const char *text);
void forget_items(List *list);

/* Patterns. In one, * is any text, and % is a whole run of characters
 * that no shell acts on. Several are parted by spaces or bars. */

int matches(const char *text, const char *pattern);
int one_of(const char *text, const char *patterns); /* text may be NULL */
int any_of(List list, const char *patterns);
const char *shell_quote(const char *text);
const char *suggestion(const char *word, const char *choices);

/* UTF-8. */

int utf8_decode(const char *text, unsigned long *code);
const char *without_bom(const char *text);
const char *printable(const char *text); /* on one line */
const char *printable_lines(const char *text);

/* Paths, which need not exist. */

#define MAX_LINKS 40 /* as in Linux */

void drop_last_name(Buf *path); /* of one that is absolute, or empty */
const char *base_name(const char *path);
const char *dir_name(const char *path);
const char *absolute(const char *dir, const char *path);
const char *inside(const char *path, const char *dir);
const char *clean_path(const char *path);
const char *real_path(const char *path);
void take_as_real(const char *dir);
const char *find_upward(const char *dir, const char *name);
int is_directory(const char *path);

/* Files. A failure gives NULL or -1, and leaves errno. */

/* A NUL would hide the rest of a text. It is dropped, as a shell drops it, or
 * is the error EILSEQ. */
typedef enum { REFUSE_NUL, DROP_NUL } NulBytes;

const char *read_all(int fd, long limit, NulBytes nul);
const char *read_file(const char *path, long limit, NulBytes nul);
int write_all(int fd, const char *bytes, size_t len);
int write_text(int fd, const char *text);
int write_file(const char *path, const char *text, int flags, int mode);
int replace_file(const char *path, const char *text);
List names_in(const char *dir);
int make_directories(const char *path);
int close_after(int fd, int result);
int private_fd(int fd);
int is_ready(int fd, int events, int timeout);
List paths_in(const char *dir);
const char *text_in_file(const char *path); /* "" if it cannot be read */
const char *read_link(int dir, const char *path);
int open_to_read(const char *path);
int enter_directory(int parent, const char *name, int mode);
int copy_bytes(int from, int to, off_t size, unsigned long *sum);
int copy_file(const char *path, int dir, const char *name, int mode);
void remove_tree(const char *path);
int is_older_than(const char *path, long seconds);
int is_earlier(struct timespec a, struct timespec b);

/* Messages between processes, each a list of strings. */

typedef struct {
    int fd;
    char *bytes; /* read, and not yet taken */
    size_t len;
} Inbox;

int send_message(int fd, List message);
int fill_inbox(Inbox *inbox);
List take_message(Inbox *inbox);
List receive_message(Inbox *inbox);

/* This process's messages, surroundings, signals and end. */

enum { EXIT_USAGE = 64, EXIT_REFUSED = 126, EXIT_NOT_FOUND = 127 };

typedef struct {
    int number;        /* 0 if none could be read */
    int from_terminal; /* as with Ctrl-C */
} Signal;

extern char **environ;
extern void (*on_fatal)(const char *message); /* hears of die() first */

void say(const char *message);
void die(const char *message) NORETURN;
void must(int worked, const char *verb, const char *object);
const char *bold(int fd, const char *text);
const char *variable(const char *name, const char *fallback);
const char *current_directory(void);
const char *real_file(const char *name);
const char *random_hex(void);
unsigned long milliseconds(void);

int pipe_signals(const int *numbers);
Signal next_signal(void);
int execute(const char *path, List argv);
int exit_status(int wait_status);
pid_t fork_with_socket(int *end);

#define MAX_DEPTH 64

/* A parser's place in its text, and the one way that it fails. */

typedef struct {
    const char *cause; /* NULL if there was none */
    int line;
} SyntaxError;

typedef struct {
    const char *at;
    const char *counted; /* how far the lines have been counted */
    int line;            /* the line of that place */
    int depth;
} Scanner;

typedef const void *Grammar(void);

extern Scanner scanner;

const void *parse(const char *text, Grammar *grammar, SyntaxError *error);
void fail(const char *cause) NORETURN;
#define require(holds, cause) ((holds) ? (void)0 : fail(cause))
int current_line(void);
void descend(void);
void ascend(void);
int accept_text(const char *text);
void expect_text(const char *text);
const char *take(size_t len);
void read_escape(Buf *into);

/* A document of JSON or YAML. */

typedef enum {
    TREE_NULL,
    TREE_PLAIN, /* a number, a boolean, or YAML's text without quotes */
    TREE_STRING,
    TREE_LIST,
    TREE_MAP
} TreeType;

typedef struct Tree {
    TreeType type;
    int line;
    const char *key;         /* in a map, and else NULL */
    const char *text;        /* empty for a list or a map */
    const char *start, *end; /* in a text of JSON, from its key if it has one */
    const char *comma;       /* that follows it there, or NULL */
    struct Tree *first, *last, *next;
} Tree;

Tree *new_tree(TreeType type);
void add_child(Tree *parent, const char *key, Tree *child);
const Tree *member(const Tree *map, const char *keys);
const char *text_at(const Tree *map, const char *keys);
unsigned long number_at(const Tree *map, const char *keys);
void collect_text(const Tree *tree, const char *keys, List *into);
List texts_at(const Tree *tree, const char *keys);

/* The parsers return NULL for a text that does not
 * parse, and give the cause in *error unless that is NULL. */

typedef enum {
    JSON_STRICT,
    JSON_RELAXED /* with comments and trailing commas, as editors allow */
} JsonDialect;

const Tree *json_parse(const char *text, JsonDialect dialect,
                       SyntaxError *error);
const Tree *yaml_parse(const char *text, SyntaxError *error);

/* Writing JSON. Members gather in a Buf, which json_object() then closes. */

const char *json_string(const char *text);
const char *json_list(List texts);
void json_add(Buf *members, const char *key, const char *value);
void json_add_text(Buf *members, const char *key, const char *text);
void json_add_number(Buf *members, const char *key, unsigned long number);
void json_add_list(Buf *members, const char *key, List texts);
const char *json_object(const Buf *members);
