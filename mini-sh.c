/* A parser for POSIX shell and the bash that agents write. It builds a tree and runs nothing.
 * Each function stands under its grammar rule. */
#include "judge.h"

#include <setjmp.h>

#define METACHARACTERS " \t\n;&|<>()"

typedef struct {
    const char *at, *counted;
    int line, depth, in_substitution;
    long looked_ahead;
    Redirect *pending, **pending_end; /* here-documents whose text begins at the next newline */
    Error *error;
    jmp_buf *bail;
} Parser;

/* A word being read. Literal text gathers in `text` until its quoting changes. */
typedef struct {
    Part *first, *last;
    Buf text;
} Builder;

static Node *parse_list(Parser *p, Node **first);
static Node *parse_command(Parser *p);
static Word *parse_word(Parser *p);
static void parse_parts(Parser *p, Builder *b, const char *stop, int quoted);

static int line_of(Parser *p) {
    for (; p->counted < p->at; p->counted++)
        p->line += *p->counted == '\n';
    return p->line;
}

static NO_RETURN void fail(Parser *p, const char *cause) {
    size_t len = strcspn(p->at, " \n");
    if (!cause && *p->at)
        cause = format("unexpected '%s'", shorten(copy_n(p->at, len ? len : 1), 20));
    p->error->cause = cause ? cause : "it ends too early";
    p->error->line = line_of(p);
    longjmp(*p->bail, 1);
}

static void descend(Parser *p) {
    if (++p->depth > MAX_DEPTH)
        fail(p, "it is nested over 64 deep");
}

/* A parser for text that was cut out of p's: a here-document or a backquoted command. */
static Parser inner_parser(Parser *p, const char *text) {
    Parser inner;
    line_of(p);
    inner = *p;
    inner.at = inner.counted = text;
    inner.pending = NULL;
    inner.in_substitution = 0;
    return inner;
}

size_t name_length(const char *text) {
    size_t len = 0;
    while (text[len] == '_' || (len ? isalnum : isalpha)((unsigned char)text[len]))
        len++;
    return len;
}

/* The length of a leading NAME=, NAME+= or NAME[...]=, or 0. */
size_t assignment_length(const char *text) {
    const char *end = text + name_length(text);
    if (end > text && *end == '[') {
        end += strcspn(end, "]" METACHARACTERS);
        end += *end == ']';
    }
    end += end > text && *end == '+';
    return end > text && *end == '=' ? (size_t)(end - text + 1) : 0;
}

/* The backslash escapes of $'...' and printf. */
const char *unescape(const char *text, size_t len) {
    static const char names[] = "abefnrtv\\'\"", bytes[] = "\a\b\033\f\n\r\t\v\\'\"";
    Buf out = {0};
    for (text = copy_n(text, len); *text; text++) {
        int next = *text == '\\' ? text[1] : 0, hex = next && strchr("xuU", next);
        if (next && strchr(names, next)) {
            put_char(&out, bytes[strchr(names, *++text) - names]);
        } else if (hex ? isxdigit((unsigned char)text[2]) : next >= '0' && next <= '7') {
            size_t most = next == 'x' ? 2 : next == 'u' ? 4 : next == 'U' ? 8 : 3;
            char *end, *digits = copy_n(text + 1 + hex, strnlen(text + 1 + hex, most));
            unsigned long code = strtoul(digits, &end, hex ? 16 : 8);
            put_char(&out, code < 0xf5 ? (int)code : '?');
            text += hex + (end - digits);
        } else {
            put_char(&out, *text);
        }
    }
    return text_of(&out);
}

static Part *add_part(Builder *b, int type, int quoted) {
    Part *part = alloc(sizeof *part);
    part->type = type;
    part->quoted = quoted;
    *(b->last ? &b->last->next : &b->first) = part;
    memset(&b->text, 0, sizeof b->text);
    return b->last = part;
}

static void add_text(Builder *b, const char *text, size_t len, int quoted) {
    if (!b->last || b->last->type != PART_TEXT || b->last->quoted != quoted)
        add_part(b, PART_TEXT, quoted);
    put_n(&b->text, text, len);
    b->last->text = b->text.s;
}

static Word *word_of(const Builder *b) {
    Word *word = alloc(sizeof *word);
    word->parts = b->first;
    return word;
}

static int accept_text(Parser *p, const char *text) {
    int found = *p->at == *text && starts_with(p->at, text);
    p->at += found ? strlen(text) : 0;
    return found;
}

static void expect_text(Parser *p, const char *text) {
    if (!accept_text(p, text))
        fail(p, *p->at ? NULL : format("the closing %s is missing", text));
}

/* The first of the space-separated operators that stands here, or NULL. */
static const char *accept_operator(Parser *p, const char *operators) {
    while (*operators) {
        size_t len = strcspn(operators, " ");
        if (!strncmp(p->at, operators, len)) {
            p->at += len;
            return copy_n(operators, len);
        }
        operators += len + (operators[len] != 0);
    }
    return NULL;
}

/* Text up to a closing bracket, over any nested pairs. */
static Word *parse_bracketed(Parser *p, const char *pair, int quoted) {
    Builder b = {0};
    int open = 0;
    for (;;) {
        parse_parts(p, &b, pair, quoted);
        if (!*p->at || (*p->at == pair[1] && !open--))
            break;
        open += *p->at == pair[0];
        add_text(&b, p->at++, 1, quoted);
    }
    expect_text(p, pair + 1);
    return word_of(&b);
}

/* arithmetic: '((' text '))'. With anything between the last two, it is nested subshells. */
static Word *parse_arithmetic(Parser *p) {
    const char *end = p->at + 2;
    Word *word;
    int open = 1;
    if (!starts_with(p->at, "(("))
        return NULL;
    for (; *end && open; end++)
        open += (*end == '(') - (*end == ')');
    if ((p->looked_ahead += end - p->at) > MAX_DEPTH * MIB)
        fail(p, "its parentheses do not pair up");
    if (*end != ')')
        return NULL;
    p->at += 2;
    word = parse_bracketed(p, "()", 1);
    expect_text(p, ")");
    return word;
}

/* substitution: list ')' */
static Node *parse_substitution(Parser *p) {
    Node *list = NULL;
    p->in_substitution++;
    parse_list(p, &list);
    p->in_substitution--;
    expect_text(p, ")");
    return list;
}

static void parse_backquotes(Parser *p, Part *part) {
    Buf text = {0};
    Parser inner;
    for (p->at++; *p->at && *p->at != '`'; p->at++) {
        if (*p->at == '\\' && p->at[1] && strchr(part->quoted ? "$`\\\"" : "$`\\", p->at[1]))
            p->at++;
        put_char(&text, *p->at);
    }
    expect_text(p, "`");
    inner = inner_parser(p, text_of(&text));
    parse_list(&inner, &part->script);
    if (*inner.at)
        fail(&inner, NULL);
}

static size_t parameter_length(const char *text, int braced) {
    if (braced && isdigit((unsigned char)*text))
        return strspn(text, "0123456789");
    return *text && strchr("0123456789@*#?$!-", *text) ? 1 : name_length(text);
}

/* braces: '${' ['#' | '!'] name ['[' index ']'] [operator word] '}' */
static void parse_braces(Parser *p, Part *part) {
    const char *prefix = NULL;
    Builder argument = {0};
    if (*p->at && strchr("#!", *p->at) && p->at[1] != '}')
        prefix = *p->at++ == '#' ? "length" : "indirect";
    part->text = copy_n(p->at, parameter_length(p->at, 1));
    p->at += strlen(part->text);
    if (accept_text(p, "["))
        part->index = parse_bracketed(p, "[]", 1);
    part->op = *p->at == '}' ? "" : accept_operator(p, ":- := :? :+ - = ? + ## # %% % // /");
    part->op = prefix ? prefix : part->op ? part->op : "other";
    /* In double quotes, a single quote is plain text in a default but quotes in a pattern. */
    parse_parts(p, &argument, "}", part->quoted && strpbrk(part->op, "-=?+"));
    part->word = word_of(&argument);
    expect_text(p, "}");
}

static void parse_dollar(Parser *p, Builder *b, int quoted) {
    size_t len = parameter_length(++p->at, 0);
    Word *sum;
    if ((sum = parse_arithmetic(p))) {
        add_part(b, PART_NUMBER, quoted)->word = sum;
    } else if (accept_text(p, "(")) {
        Part *part = add_part(b, PART_OUTPUT, quoted);
        part->script = parse_substitution(p);
    } else if (accept_text(p, "{")) {
        parse_braces(p, add_part(b, PART_VARIABLE, quoted));
    } else if (len) {
        add_part(b, PART_VARIABLE, quoted)->text = copy_n(p->at, len);
        b->last->op = "";
        p->at += len;
    } else if (!quoted && accept_text(p, "'")) {
        const char *text;
        for (len = 0; p->at[len] && p->at[len] != '\''; len++)
            len += p->at[len] == '\\' && p->at[len + 1];
        text = unescape(p->at, len);
        add_text(b, text, strlen(text), 1);
        p->at += len;
        expect_text(p, "'");
    } else if (quoted || *p->at != '"') {
        add_text(b, "$", 1, quoted);
    }
}

/* parts: (text | escape | quotes | '$' expansion | backquotes)*, up to a character in stop.
 * With no stop it is a here-document, where double quotes are text. */
static void parse_parts(Parser *p, Builder *b, const char *stop, int quoted) {
    while (*p->at && !strchr(stop, *p->at)) {
        if (accept_text(p, "\\\n"))
            continue;
        if (*p->at == '\\' && p->at[1] &&
            (!quoted || strchr(*stop ? "$`\\\"}" : "$`\\", p->at[1]))) {
            add_text(b, p->at + 1, 1, 1);
            p->at += 2;
        } else if (!quoted && accept_text(p, "'")) {
            size_t len = strcspn(p->at, "'");
            add_text(b, p->at, len, 1);
            p->at += len;
            expect_text(p, "'");
        } else if (*stop && accept_text(p, "\"")) {
            add_text(b, "", 0, 1);
            parse_parts(p, b, "\"", 1);
            expect_text(p, "\"");
        } else if (*p->at == '$' || *p->at == '`') {
            descend(p);
            if (*p->at == '$')
                parse_dollar(p, b, quoted);
            else
                parse_backquotes(p, add_part(b, PART_OUTPUT, quoted));
            p->depth--;
        } else {
            add_text(b, p->at++, 1, quoted);
        }
    }
}

static void read_here_document(Parser *p, Redirect *redirect) {
    Builder b = {0};
    Buf delimiter = {0}, text = {0};
    const Part *part;
    int quoted = 0, continued = 0;
    for (part = redirect->target->parts; part; part = part->next) {
        if (part->type != PART_TEXT)
            fail(p, "the end mark of a here-document holds an expansion");
        put(&delimiter, part->text);
        quoted |= part->quoted;
    }
    while (*p->at) {
        size_t len, slashes = 0;
        p->at += redirect->op[2] ? strspn(p->at, "\t") : 0;
        len = strcspn(p->at, "\n");
        if (!continued && starts_with(p->at, text_of(&delimiter)) &&
            (len == delimiter.len || (p->in_substitution && p->at[delimiter.len] == ')'))) {
            p->at += delimiter.len + (p->at[delimiter.len] == '\n');
            break;
        }
        while (slashes < len && p->at[len - slashes - 1] == '\\')
            slashes++;
        continued = !quoted && slashes % 2;
        len += p->at[len] != 0;
        put_n(&text, p->at, len);
        p->at += len;
    }
    if (quoted) {
        add_text(&b, text_of(&text), text.len, 1);
    } else {
        Parser inner = inner_parser(p, text_of(&text));
        parse_parts(&inner, &b, "", 1);
    }
    redirect->target = word_of(&b);
}

static void skip_blanks(Parser *p) {
    do
        p->at += strspn(p->at, " \t");
    while (accept_text(p, "\\\n"));
    if (*p->at == '#')
        p->at += strcspn(p->at, "\n");
}

static void skip_newlines(Parser *p) {
    for (skip_blanks(p); accept_text(p, "\n"); skip_blanks(p))
        for (; p->pending; p->pending = p->pending->next_pending)
            read_here_document(p, p->pending);
}

static int at_word(const Parser *p) {
    return !strchr(METACHARACTERS, *p->at) || starts_with(p->at, "<(") || starts_with(p->at, ">(");
}

/* word: (parts | '<(' list ')' | '>(' list ')')+ | NAME '=(' word* ')' */
static Word *parse_word(Parser *p) {
    Builder b = {0};
    const char *value = p->at + assignment_length(p->at);
    int is_assignment = value > p->at;
    if (!at_word(p))
        fail(p, NULL);
    while (at_word(p)) {
        if (*p->at == '<' || *p->at == '>') {
            Part *part = add_part(&b, *p->at == '<' ? PART_FROM : PART_INTO, 1);
            p->at += 2;
            part->script = parse_substitution(p);
        }
        parse_parts(p, &b, METACHARACTERS, 0);
    }
    if (is_assignment && p->at == value && accept_text(p, "(")) {
        Word **link = &add_part(&b, PART_ARRAY, 1)->word;
        descend(p);
        for (skip_newlines(p); !accept_text(p, ")"); skip_newlines(p)) {
            *link = parse_word(p);
            link = &(*link)->next;
        }
        p->depth--;
    }
    skip_blanks(p);
    return word_of(&b);
}

/* Whether one of the reserved words stands here, and which. */
static int at_keyword(const Parser *p, const char *keywords) {
    char word[10] = {0};
    size_t len;
    for (len = 0; len < sizeof word - 1 && !strchr(METACHARACTERS, p->at[len]); len++)
        word[len] = p->at[len];
    return one_of(word, keywords);
}

static int keyword(Parser *p, const char *keywords) {
    int which = at_keyword(p, keywords);
    if (which) {
        p->at += strcspn(p->at, METACHARACTERS);
        skip_blanks(p);
    }
    return which;
}

static void expect_keyword(Parser *p, const char *word) {
    if (!keyword(p, word))
        fail(p, *p->at ? NULL : format("'%s' is missing", word));
}

/* redirect: [number | '{' NAME '}'] operator word */
static Redirect *parse_redirect(Parser *p) {
    const char *start = p->at;
    size_t name = *start == '{' ? name_length(start + 1) : 0;
    size_t len = name && start[name + 1] == '}' ? name + 2 : strspn(start, "0123456789");
    Redirect *redirect;
    if (start[len] == '<' || start[len] == '>' ? start[len + 1] == '(' : !starts_with(start, "&>"))
        return NULL;
    p->at += len;
    redirect = alloc(sizeof *redirect);
    redirect->op = accept_operator(p, "<<< <<- << <> <& < >> >| >& > &>> &>");
    redirect->fd = !len ? *redirect->op != '<' : len == 1 ? *start - '0' : 10;
    skip_blanks(p);
    redirect->target = parse_word(p);
    if (one_of(redirect->op, "<< <<-")) {
        *(p->pending ? p->pending_end : &p->pending) = redirect;
        p->pending_end = &redirect->next_pending;
    }
    return redirect;
}

static Node *new_node(Parser *p, int type) {
    Node *node = alloc(sizeof *node);
    node->type = type;
    node->line = line_of(p);
    return node;
}

/* group: a list that is not empty, then the reserved word that closes it, if one is given */
static Node *parse_group(Parser *p, const char *closer) {
    Node *group = new_node(p, GROUP);
    if (!parse_list(p, &group->body))
        fail(p, NULL);
    if (closer)
        expect_keyword(p, closer);
    return group;
}

/* if: 'if' group 'then' group ('elif' group 'then' group)* ['else' group] 'fi' */
static void parse_if(Parser *p, Node *node) {
    Node **link = &node->body;
    do {
        *link = parse_group(p, "then");
        (*link)->next = parse_group(p, NULL);
        link = &(*link)->next->next;
    } while (keyword(p, "elif"));
    if (keyword(p, "else"))
        *link = parse_group(p, NULL);
    expect_keyword(p, "fi");
}

/* for: 'for' (NAME ['in' word*] | arithmetic) [';'] ('do' group 'done' | '{' group '}') */
static void parse_for(Parser *p, Node *node) {
    Word **link = &node->words;
    if (!(*link = parse_arithmetic(p))) {
        node->name = copy_n(p->at, name_length(p->at));
        parse_word(p);
        skip_newlines(p);
        if (keyword(p, "in"))
            for (; at_word(p); link = &(*link)->next)
                *link = parse_word(p);
    }
    skip_blanks(p);
    accept_text(p, ";");
    skip_newlines(p);
    if (keyword(p, "{")) {
        node->body = parse_group(p, "}");
    } else {
        expect_keyword(p, "do");
        node->body = parse_group(p, "done");
    }
}

/* case: 'case' word 'in' (['('] word ('|' word)* ')' list [';;' | ';&' | ';;&'])* 'esac' */
static void parse_case(Parser *p, Node *node) {
    Node **link = &node->body;
    Word *last = node->words = parse_word(p);
    skip_newlines(p);
    expect_keyword(p, "in");
    for (skip_newlines(p); !keyword(p, "esac"); skip_newlines(p)) {
        accept_text(p, "(");
        do {
            skip_blanks(p);
            last->next = parse_word(p);
            last = last->next;
        } while (accept_text(p, "|"));
        expect_text(p, ")");
        *link = new_node(p, GROUP);
        parse_list(p, &(*link)->body);
        link = &(*link)->next;
        if (!accept_operator(p, ";;& ;; ;&") && !at_keyword(p, "esac"))
            fail(p, NULL);
    }
}

/* test: '[[' (word | operator)+ ']]'. Only the words matter, for what they may run. */
static void parse_test(Parser *p, Node *node) {
    Word **link = &node->words;
    while (!keyword(p, "]]")) {
        if (!at_word(p) && *p->at && *p->at != ';') {
            p->at++;
        } else {
            *link = parse_word(p);
            link = &(*link)->next;
        }
    }
}

/* function: ('function' NAME ['(' ')'] | NAME '(' ')') compound */
static Node *parse_function(Parser *p, Node *node) {
    const Part *name = node->words->parts;
    if (accept_text(p, "(")) {
        skip_blanks(p);
        expect_text(p, ")");
    }
    skip_newlines(p);
    if (*p->at != '(' && !at_keyword(p, "{ if while until for case [["))
        fail(p, NULL);
    node->type = FUNCTION;
    node->name = name && name->type == PART_TEXT && !name->next ? name->text : "";
    node->body = parse_command(p);
    return node;
}

/* compound: one of the rules above, a group or a subshell. Leaves anything else SIMPLE. */
static void parse_compound(Parser *p, Node *node) {
    static const int types[] = {SIMPLE, GROUP, IF, WHILE, WHILE, FOR, FOR, CASE, TEST};
    node->type = types[keyword(p, "{ if while until for select case [[")];
    if (node->type == GROUP) {
        node->body = parse_group(p, "}")->body;
    } else if (node->type == IF) {
        parse_if(p, node);
    } else if (node->type == WHILE) {
        node->body = parse_group(p, "do");
        node->body->next = parse_group(p, "done");
    } else if (node->type == FOR) {
        parse_for(p, node);
    } else if (node->type == CASE) {
        parse_case(p, node);
    } else if (node->type == TEST) {
        parse_test(p, node);
    } else if ((node->words = parse_arithmetic(p))) {
        node->type = TEST;
    } else if (accept_text(p, "(")) {
        node->type = SUBSHELL;
        node->body = parse_group(p, NULL)->body;
        expect_text(p, ")");
    }
    skip_blanks(p);
}

static int at_list_end(const Parser *p) {
    return !*p->at || *p->at == ')' || starts_with(p->at, ";;") || starts_with(p->at, ";&") ||
           at_keyword(p, "then elif else fi do done esac } in ]]");
}

/* command: function | compound redirect* | (word | redirect)+ */
static Node *parse_command(Parser *p) {
    Node *node = new_node(p, SIMPLE);
    Word **word = &node->words;
    Redirect **redirect = &node->redirects;
    if (at_list_end(p))
        fail(p, NULL);
    if (keyword(p, "function")) {
        node->words = parse_word(p);
        return parse_function(p, node);
    }
    parse_compound(p, node);
    for (;;) {
        if ((*redirect = parse_redirect(p))) {
            redirect = &(*redirect)->next;
        } else if (node->type == SIMPLE && at_word(p)) {
            *word = parse_word(p);
            word = &(*word)->next;
        } else {
            break;
        }
    }
    if (node->type == SIMPLE && !node->words && !node->redirects)
        fail(p, NULL);
    if (node->type == SIMPLE && *p->at == '(' && !node->redirects && !node->words->next)
        return parse_function(p, node);
    return node;
}

/* pipeline: ('!' | 'time' ['-p'] | 'coproc')* command (('|' | '|&') command)* */
static Node *parse_pipeline(Parser *p) {
    Node *first, *last, *pipeline;
    while (keyword(p, "! coproc time"))
        keyword(p, "-p -v");
    first = last = parse_command(p);
    while (!starts_with(p->at, "||") && accept_operator(p, "|& |")) {
        skip_newlines(p);
        last->next = parse_command(p);
        last = last->next;
        last->line = first->line;
    }
    if (first == last)
        return first;
    pipeline = new_node(p, PIPELINE);
    pipeline->body = first;
    return pipeline;
}

/* list: (pipeline ('&&' | '||' | ';' | '&' | newline))*. Fills *first as it goes. */
static Node *parse_list(Parser *p, Node **first) {
    Node **link = first;
    int when = ALWAYS;
    descend(p);
    for (skip_newlines(p); when != ALWAYS || !at_list_end(p); skip_newlines(p)) {
        Node *node = *link = parse_pipeline(p);
        link = &node->next;
        node->when = when;
        when = accept_text(p, "&&") ? ON_SUCCESS : accept_text(p, "||") ? ON_FAILURE : ALWAYS;
        if (when != ALWAYS || *p->at == '\n' || at_list_end(p))
            continue;
        node->background = accept_text(p, "&");
        if (!node->background && !accept_text(p, ";"))
            fail(p, NULL);
    }
    p->depth--;
    return *first;
}

static Parser *new_parser(const char *text, Error *error) {
    Parser *p = alloc(sizeof *p);
    p->at = p->counted = text;
    p->line = 1;
    p->depth = -1;
    p->error = error;
    p->bail = alloc(sizeof *p->bail);
    error->cause = NULL;
    return p;
}

/* After an error, returns the commands before it: a shell would have run them. */
const Node *sh_parse(const char *text, Error *error) {
    Parser *const p = new_parser(text, error);
    Node **const list = alloc(sizeof(Node *));
    if (!setjmp(*p->bail)) {
        parse_list(p, list);
        if (*p->at)
            fail(p, NULL);
    }
    return *list;
}

const Word *sh_parse_word(const char *text, const char **rest) {
    Parser *const p = new_parser(text, alloc(sizeof(Error)));
    const Word *word;
    if (setjmp(*p->bail))
        return NULL;
    word = parse_word(p);
    *rest = p->at;
    return word;
}
