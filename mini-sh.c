/* A parser for POSIX shell and the bash that agents write. It builds the tree
 * of judge.h and runs nothing. Each function stands under its grammar rule:
 * first those of words, then those of commands. The two call each other. */
#define INSIDE_JUDGE
#include "judge.h"

#define METACHARACTERS " \t\n;&|<>()"

/* A here-document, whose text begins after the next newline. */
typedef struct Pending {
    ShRedirect *redirect;
    struct Pending *next;
} Pending;

typedef struct {
    Pending *first_pending, *last_pending;
    int in_substitution;
    int has_here_document; /* of this substitution, so far */
} Context;

static const Context no_context;
static Context context;
static long looked_ahead;
static ShCommand *whole_script;

static void parse_parts(ShWord *word, const char *stop, int quoted);
static ShCommand **parse_list(ShCommand **link);
static ShCommand *parse_command(void);

/* Text */

/* Of the name of a variable that the text begins with. */
size_t name_length(const char *text) {
    size_t len = 0;

    while (text[len] == '_' || isalnum((unsigned char)text[len]))
        len++;
    return strspn(text, DIGITS) ? 0 : len;
}

/* That name, which may be empty. */
const char *name_at(const char *text) {
    return copy_n(text, name_length(text));
}

/* Returns where the digits end. From 0xf5 up, a byte would pass for a mark. */
static const char *put_byte(Buf *out, const char *text, size_t most, int base) {
    const char *digits = copy_n(text, strnlen(text, most));
    char *end;
    unsigned long code = strtoul(digits, &end, base);

    put_char(out, code && code < 0xf5 ? (int)code : *ANY_TEXT);
    return text + (end - digits);
}

/* The escapes of $'...' and printf. */
const char *unescape(const char *text) {
    static const char letters[] = "abefnrtv\\'\"";
    static const char bytes[] = "\a\b\033\f\n\r\t\v\\'\"";
    Buf out = {0};

    while (*text) {
        int c = *text == '\\' && text[1] ? text[1] : ' ';
        const char *letter = strchr(letters, c);

        if (letter) {
            put_char(&out, bytes[letter - letters]);
            text += 2;
        } else if (strchr("01234567", c)) {
            text = put_byte(&out, text + 1, 3, 8);
        } else if (strchr("xuU", c) && isxdigit((unsigned char)text[2])) {
            text = put_byte(&out, text + 2,
                            c == 'x'   ? 2
                            : c == 'u' ? 4
                                       : 8,
                            16);
        } else {
            put_char(&out, *text++);
        }
    }
    return text_of(&out);
}

/* The word without its quotes, or NULL if it holds an expansion. */
const char *sh_literal(const ShWord *word) {
    const ShPart *part;
    Buf text = {0};

    for (part = word->parts; part; part = part->next) {
        if (part->type != SH_TEXT)
            return NULL;
        put(&text, part->text);
    }
    return text_of(&text);
}

/* Words */

static ShWord *new_word(void) {
    return alloc(sizeof(ShWord));
}

static ShPart *add_part(ShWord *word, ShPartType type, int quoted) {
    ShPart *part = alloc(sizeof *part);

    part->type = type;
    part->quoted = quoted;
    if (word->last_part)
        word->last_part->next = part;
    else
        word->parts = part;
    word->last_part = part;
    return part;
}

/* Text gathers in one part until its quoting changes. */
static void add_text(ShWord *word, const char *text, int quoted) {
    static Buf gathered;
    ShPart *part = word->last_part;

    if (!part || part->type != SH_TEXT || part->quoted != quoted) {
        part = add_part(word, SH_TEXT, quoted);
        memset(&gathered, 0, sizeof gathered);
    }
    put(&gathered, text);
    part->text = text_of(&gathered);
}

static int at_any(const char *characters) {
    return *scanner.at && strchr(characters, *scanner.at);
}

/* Turns to text that was cut out of the script: a here-document, or a command
 * in backquotes. It is read into whichever of the two is given. */
static void parse_inner(const char *text, ShWord *word, ShCommand **script) {
    Scanner outer_scanner = scanner;
    Context outer_context = context;

    current_line();
    scanner.at = scanner.counted = text;
    context = no_context;
    if (word)
        parse_parts(word, "", 1);
    else
        parse_list(script);
    require(!*scanner.at, NULL);
    scanner = outer_scanner;
    context = outer_context;
}

/* number: (parts | '(' number)* ')', or the same with another pair */
static void parse_number(ShWord *word, const char *pair) {
    ShWord *inner = new_word();
    int open = 0;

    add_part(word, SH_NUMBER, 1)->words = inner;
    parse_parts(inner, pair, 1);
    while (*scanner.at == pair[0] || (*scanner.at && open)) {
        open += *scanner.at == pair[0] ? 1 : -1;
        add_text(inner, take(1), 1);
        parse_parts(inner, pair, 1);
    }
    expect_text(pair + 1);
}

/* arithmetic: '((' number ')'. Returns NULL if there is none: with anything
 * between the last two parentheses, (( begins two subshells. */
static ShWord *accept_arithmetic(ShWord *word) {
    const char *end;
    int open = 1;

    if (!starts_with(scanner.at, "(("))
        return NULL;
    for (end = scanner.at + 2; *end && open; end++)
        open += (*end == '(') - (*end == ')');
    looked_ahead += end - scanner.at;
    require(looked_ahead <= MAX_DEPTH * MIB, "its parentheses do not pair up");
    if (*end != ')')
        return NULL;

    word = word ? word : new_word();
    expect_text("((");
    parse_number(word, "()");
    expect_text(")");
    return word;
}

/* substitution: list ')' */
static void parse_substitution(ShPart *part) {
    Context outer = context;

    /* A here-document lies wholly inside it, or wholly outside. */
    context = no_context;
    context.in_substitution = 1;
    parse_list(&part->script);
    expect_text(")");
    require(!context.first_pending, "a here-document has no text");
    context = outer;
}

/* backquotes: (text | escape)* '`', the whole of which is a list */
static void parse_backquotes(ShPart *part) {
    Buf text = {0};

    while (*scanner.at && *scanner.at != '`') {
        if (accept_text("\\") && !at_any(part->quoted ? "$`\\\"" : "$`\\"))
            put_char(&text, '\\');
        else
            put_char(&text, *scanner.at++);
    }
    expect_text("`");
    parse_inner(text_of(&text), NULL, &part->script);
}

/* name: NAME | digit | special | ('~' | '=' | '^')+ NAME, which is zsh's */
static size_t parameter_length(void) {
    size_t flags = strspn(scanner.at, "~=^");
    size_t name = name_length(scanner.at + flags);

    return name ? flags + name : (size_t)at_any(DIGITS "@*#?$!-");
}

/* braces: ['#' | '!'] name parts '}'. The parts are any index and operator. */
static void parse_braces(ShPart *part) {
    const char *prefix = take(at_any("#!") && scanner.at[1] != '}');
    size_t digits = strspn(scanner.at, DIGITS);
    const char *symbol;

    part->text = concat(prefix, take(digits ? digits : parameter_length()), "");

    /* In double quotes, a single quote is plain text in a default value but
     * quotes in a pattern. */
    symbol = scanner.at + (*scanner.at == ':');
    part->words = new_word();
    parse_parts(part->words, "}", part->quoted && strspn(symbol, "-=?+["));
    expect_text("}");
}

/* escaped-quotes: (text | escape)* "'" */
static void parse_escaped_quotes(ShWord *word) {
    size_t len = 0;

    while (scanner.at[len] && scanner.at[len] != '\'')
        len += scanner.at[len] == '\\' && scanner.at[len + 1] ? 2 : 1;
    add_text(word, unescape(take(len)), 1);
    expect_text("'");
}

/* dollar: arithmetic | '[' number | '(' substitution | '{' braces | name
 *       | "'" escaped-quotes | nothing */
static void parse_dollar(ShWord *word, int quoted) {
    while (accept_text("\\\n"))
        continue;

    if (accept_arithmetic(word))
        return;
    if (accept_text("["))
        parse_number(word, "[]");
    else if (accept_text("("))
        parse_substitution(add_part(word, SH_OUTPUT, quoted));
    else if (accept_text("{"))
        parse_braces(add_part(word, SH_PARAMETER, quoted));
    else if (parameter_length())
        add_part(word, SH_PARAMETER, quoted)->text = take(parameter_length());
    else if (!quoted && accept_text("'"))
        parse_escaped_quotes(word);
    else if (quoted || !at_any("\""))
        add_text(word, "$", quoted);
}

static int at_process_substitution(void) {
    return at_any("<>") && scanner.at[1] == '(';
}

/* parts: (text | escape | "'" text "'" | '"' parts '"' | '$' dollar
 *       | '`' backquotes)*, up to a character in stop.
 * With no stop it is a here-document, where double quotes are text. */
static void parse_parts(ShWord *word, const char *stop, int quoted) {
    const char *escaped = *stop ? "$`\\\"}" : "$`\\";

    while (*scanner.at && !at_any(stop)) {
        require(quoted || !at_process_substitution(),
                "a process substitution within ${...}");

        if (accept_text("\\\n"))
            continue;
        if (accept_text("\\")) {
            int escapes = quoted ? at_any(escaped) : *scanner.at;

            add_text(word, escapes ? take(1) : "\\", 1);
        } else if (!quoted && accept_text("'")) {
            add_text(word, take(strcspn(scanner.at, "'")), 1);
            expect_text("'");
        } else if (*stop && accept_text("\"")) {
            add_text(word, "", 1);
            parse_parts(word, "\"", 1);
            expect_text("\"");
        } else if (accept_text("$")) {
            descend();
            parse_dollar(word, quoted);
            ascend();
        } else if (accept_text("`")) {
            parse_backquotes(add_part(word, SH_OUTPUT, quoted));
        } else {
            size_t len = strcspn(scanner.at + 1, METACHARACTERS "\\'\"$`[]}");

            add_text(word, take(1 + len), quoted);
        }
    }
}

/* One line of a here-document. Unless its mark was quoted, an odd number of
 * backslashes at the end joins the next line to it. */
static const char *take_line(int quoted) {
    Buf line = {0};

    while (*scanner.at && !accept_text("\n")) {
        if (!quoted && accept_text("\\\n"))
            continue;
        if (!quoted && starts_with(scanner.at, "\\\\"))
            put_char(&line, *scanner.at++);
        put_char(&line, *scanner.at++);
    }
    return text_of(&line);
}

/* here-document: line* end-mark. Its text takes the place of the mark. */
static void parse_here_document(ShRedirect *redirect) {
    const char *mark = sh_literal(redirect->word);
    const ShPart *part;
    int quoted = 0;
    Buf text = {0};

    require(mark, "the end mark of a here-document holds an expansion");
    for (part = redirect->word->parts; part; part = part->next)
        quoted |= part->quoted;

    while (*scanner.at) {
        const char *line;

        if (equal(redirect->symbol, "<<-"))
            scanner.at += strspn(scanner.at, "\t");
        if (context.in_substitution && starts_with(scanner.at, mark) &&
            scanner.at[strlen(mark)] == ')') {
            scanner.at += strlen(mark);
            break;
        }
        line = take_line(quoted);
        if (equal(line, mark))
            break;
        put(&text, line);
        put(&text, "\n");
    }

    redirect->word = new_word();
    if (quoted)
        add_text(redirect->word, text_of(&text), 1);
    else
        parse_inner(text_of(&text), redirect->word, NULL);
}

/* blanks: (' ' | tab | '\' newline)* [comment] */
static void skip_blanks(void) {
    do
        scanner.at += strspn(scanner.at, " \t");
    while (accept_text("\\\n"));
    if (at_any("#"))
        scanner.at += strcspn(scanner.at, "\n");
}

/* newlines: blanks (newline here-document* blanks)* */
static void skip_newlines(void) {
    for (skip_blanks(); accept_text("\n"); skip_blanks()) {
        const Pending *pending = context.first_pending;

        context.first_pending = NULL;
        for (; pending; pending = pending->next) {
            context.has_here_document = 1;
            parse_here_document(pending->redirect);
        }
    }
}

static int at_word(void) {
    return !strchr(METACHARACTERS, *scanner.at) || at_process_substitution();
}

/* word: (parts | '<(' substitution | '>(' substitution)+
 *     | NAME '=(' (newlines word)* newlines ')' */
static ShWord *parse_word(void) {
    ShWord *word = new_word();
    const char *after_name = scanner.at + name_length(scanner.at);

    word->assigns = after_name > scanner.at &&
                    (strspn(after_name, "=[") || starts_with(after_name, "+="));
    require(at_word(), NULL);
    while (at_word()) {
        if (accept_text("<("))
            parse_substitution(add_part(word, SH_READ_FROM, 1));
        else if (accept_text(">("))
            parse_substitution(add_part(word, SH_WRITE_INTO, 1));
        parse_parts(word, METACHARACTERS, 0);
    }

    if (word->assigns && scanner.at[-1] == '=' && accept_text("(")) {
        ShWord **link = &add_part(word, SH_ARRAY, 1)->words;

        descend();
        for (skip_newlines(); !accept_text(")"); skip_newlines()) {
            *link = parse_word();
            link = &(*link)->next;
        }
        ascend();
    }
    skip_blanks();
    return word;
}

/* Commands */

/* No keyword is longer than `function`. */
static int at_keyword(const char *keywords) {
    char word[16] = "";
    size_t len = 0;

    for (; len < 9 && !strchr(METACHARACTERS, scanner.at[len]); len++)
        word[len] = scanner.at[len];
    return one_of(word, keywords);
}

static int accept_keyword(const char *keywords) {
    if (!at_keyword(keywords))
        return 0;
    scanner.at += strcspn(scanner.at, METACHARACTERS);
    skip_blanks();
    return 1;
}

static void expect_keyword(const char *keyword) {
    if (!accept_keyword(keyword))
        fail(*scanner.at ? NULL : format("'%s' is missing", keyword));
}

/* redirect: [number] symbol word, with the first symbol that fits.
 * Returns NULL if there is none. */
static ShRedirect *accept_redirect(void) {
    static const char symbols[][4] = {"<<<", "<<-", "<<", "<>", "<&",  "<",
                                      ">>",  ">|",  ">&", ">",  "&>>", "&>"};
    size_t digits = strspn(scanner.at, DIGITS);
    const char *symbol = scanner.at + digits;
    ShRedirect *redirect;
    int i = 0;

    if (strspn(symbol, "<>") ? symbol[1] == '('
                             : !starts_with(scanner.at, "&>"))
        return NULL;

    redirect = alloc(sizeof *redirect);
    redirect->fd = digits ? atoi(take(digits)) : *symbol != '<';
    while (!accept_text(symbols[i]))
        i++;
    redirect->symbol = symbols[i];
    skip_blanks();
    redirect->word = parse_word();

    if (one_of(redirect->symbol, "<< <<-")) {
        Pending *pending = alloc(sizeof *pending);

        pending->redirect = redirect;
        if (context.first_pending)
            context.last_pending->next = pending;
        else
            context.first_pending = pending;
        context.last_pending = pending;
    }
    return redirect;
}

static ShCommand *new_command(ShCommandType type) {
    ShCommand *command = alloc(sizeof *command);

    command->type = type;
    command->line = current_line();
    command->source = command->source_end = scanner.at;
    return command;
}

/* body: a list that is not empty, then its closing keyword if one is given */
static ShCommand **parse_body(ShCommand **link, const char *closer) {
    ShCommand **end = parse_list(link);

    require(*link, NULL);
    if (closer)
        expect_keyword(closer);
    return end;
}

/* if: 'if' body 'then' body ('elif' body 'then' body)* ['else' body] 'fi' */
static void parse_if(ShCommand **link) {
    do {
        ShCommand **then;

        *link = new_command(SH_BRANCH);
        then = parse_body(&(*link)->body, "then");
        *then = new_command(SH_BRANCH);
        parse_body(&(*then)->body, NULL);
        link = &(*link)->next;
    } while (accept_keyword("elif"));

    if (accept_keyword("else")) {
        *link = new_command(SH_BRANCH);
        parse_body(&(*link)->body, NULL);
    }
    expect_keyword("fi");
}

/* for: ('for' | 'select') (arithmetic | NAME newlines ['in' word*])
 *      [';'] newlines ('do' body 'done' | '{' body '}') */
static void parse_for(ShCommand *command) {
    ShWord **link = &command->words;

    command->type = at_keyword("for") ? SH_FOR : SH_WHILE;
    accept_keyword("for select");
    command->words = accept_arithmetic(NULL);
    if (command->words) {
        command->type = SH_WHILE;
    } else {
        command->name = or_else(sh_literal(parse_word()), "");
        command->words = new_word();
        add_part(command->words, SH_PARAMETER, 1)->text = "@";
    }

    skip_newlines();
    if (accept_keyword("in"))
        for (*link = NULL; at_word(); link = &(*link)->next)
            *link = parse_word();

    accept_text(";");
    skip_newlines();
    if (accept_keyword("{")) {
        parse_body(&command->body, "}");
    } else {
        expect_keyword("do");
        parse_body(&command->body, "done");
    }
}

/* while: ('while' | 'until') body 'do' body 'done' */
static void parse_while(ShCommand *command) {
    int is_while = at_keyword("while");
    ShCommand **end;

    command->type = SH_WHILE;
    accept_keyword("while until");
    end = parse_body(&command->body, "do");
    if (is_while && !command->body->next && !command->body->is_prefixed)
        command->condition = command->body;
    parse_body(end, "done");
}

/* case: 'case' word newlines 'in' (newlines branch)* newlines 'esac'
 * branch: ['('] word ('|' word)* ')' list [';;' | ';&' | ';;&'] */
static void parse_case(ShCommand *command) {
    ShCommand **link = &command->body;

    command->words = parse_word();
    skip_newlines();
    expect_keyword("in");
    for (skip_newlines(); !accept_keyword("esac"); skip_newlines()) {
        ShCommand *branch = new_command(SH_BRANCH);
        ShWord **pattern = &branch->words;

        accept_text("(");
        do {
            skip_blanks();
            *pattern = parse_word();
            pattern = &(*pattern)->next;
        } while (accept_text("|"));
        expect_text(")");
        parse_list(&branch->body);
        if (!accept_text(";;&") && !accept_text(";;") && !accept_text(";&"))
            require(at_keyword("esac"), NULL);

        *link = branch;
        link = &branch->next;
    }
}

/* pattern: (parts | '(' pattern ')' | '|')+. In a test, a regular expression or
 * an extended glob is one word, and within its parentheses blanks are text. */
static ShWord *parse_pattern(void) {
    ShWord *word = new_word();
    int open = 0;

    parse_parts(word, METACHARACTERS, 0);
    while (at_any(open ? "()<>" : "(|")) {
        require(!at_process_substitution(), NULL);
        open += at_any("(") - at_any(")");
        add_text(word, take(1), 0);
        parse_parts(word, open ? "()<>" : METACHARACTERS, 0);
    }
    return word;
}

/* test: '[[' (word | ('=~' | '==' | '!=' | '=') pattern | symbol)+ ']]'.
 * Only the words are kept, for what they may run. */
static void parse_test(ShWord **link) {
    for (skip_newlines(); !accept_keyword("]]"); skip_newlines()) {
        require(*scanner.at && !at_any(";"), NULL);
        if (accept_keyword("=~ == != ="))
            *link = parse_pattern();
        else if (at_word())
            *link = parse_word();
        else
            scanner.at++;
        if (*link)
            link = &(*link)->next;
    }
}

/* compound: '{' body '}' | if | for | case | test | arithmetic | '(' body ')'
 *         | while
 * Anything else is a simple command, and is left as it is. */
static ShCommand *parse_compound(void) {
    ShCommand *command = new_command(SH_GROUP);
    ShCommand **body = &command->body;

    command->words = accept_arithmetic(NULL);
    if (accept_keyword("{")) {
        parse_body(body, "}");
    } else if (accept_keyword("if")) {
        parse_if(body);
    } else if (at_keyword("for select")) {
        parse_for(command);
    } else if (accept_keyword("case")) {
        parse_case(command);
    } else if (accept_keyword("[[")) {
        command->type = SH_TEST;
        parse_test(&command->words);
    } else if (at_keyword("while until")) {
        parse_while(command);
    } else if (accept_text("(")) {
        command->type = SH_SUBSHELL;
        parse_body(body, NULL);
        expect_text(")");
    } else if (!command->words) {
        command->type = SH_SIMPLE;
    }
    skip_blanks();
    return command;
}

/* function: ('function' word ['(' ')'] | word '(' ')') newlines compound */
static void parse_function(ShCommand *command, const ShWord *name) {
    if (accept_text("(")) {
        skip_blanks();
        expect_text(")");
    }
    skip_newlines();
    require(at_any("(") || at_keyword("{ if for select case [[ while until"),
            NULL);

    command->type = SH_FUNCTION;
    command->name = or_else(sh_literal(name), "");
    command->source_end = scanner.at;
    command->body = parse_command();
}

static int at_list_end(void) {
    return !*scanner.at || at_any(")") || starts_with(scanner.at, ";;") ||
           starts_with(scanner.at, ";&") ||
           at_keyword("then elif else fi do done esac } in ]]");
}

/* command: function | compound redirect* | (word | redirect)+ */
static ShCommand *parse_command(void) {
    ShCommand *command = parse_compound();
    ShRedirect **redirect = &command->redirects;
    ShWord **word = &command->words;
    int is_simple = command->type == SH_SIMPLE;

    require(!is_simple || !at_list_end(), NULL);
    if (is_simple && accept_keyword("function")) {
        parse_function(command, parse_word());
        return command;
    }

    for (;;) {
        *redirect = accept_redirect();
        if (*redirect) {
            redirect = &(*redirect)->next;
        } else if (is_simple && at_word()) {
            *word = parse_word();
            word = &(*word)->next;
        } else {
            break;
        }
    }
    command->source_end = scanner.at;

    if (is_simple && !command->redirects) {
        require(command->words, NULL);
        if (at_any("(") && !command->words->next)
            parse_function(command, command->words);
    }
    return command;
}

/* pipeline: ('!' | 'coproc' | 'time' ['-p'])* command
 *           (('|' | '|&') newlines command)* */
static ShCommand *parse_pipeline(void) {
    ShCommand *whole, *last;
    int is_prefixed = 0;

    while (
        accept_keyword(is_prefixed ? "! coproc time -p -v" : "! coproc time"))
        is_prefixed = 1;
    whole = last = parse_command();

    while (!starts_with(scanner.at, "||") && accept_text("|")) {
        if (whole == last) {
            whole = new_command(SH_PIPELINE);
            whole->line = last->line;
            whole->body = last;
        }
        accept_text("&");
        skip_newlines();
        last->next = parse_command();
        last = last->next;
        last->line = whole->line;
    }
    whole->is_prefixed = is_prefixed;
    return whole;
}

/* list: (newlines pipeline ['&&' | '||' | ';' | '&'])* newlines.
 * Each command is linked in as soon as it is whole. Returns the last link. */
static ShCommand **parse_list(ShCommand **link) {
    int must_go_on = 0;

    descend();
    for (skip_newlines(); must_go_on || !at_list_end(); skip_newlines()) {
        ShCommand *command = parse_pipeline();

        *link = command;
        link = &command->next;

        /* There bash 5.2 may drop a semicolon. */
        command->is_ambiguous =
            context.in_substitution && context.has_here_document && at_any(";");
        if (accept_text("&&"))
            command->then = SH_ON_SUCCESS;
        else if (accept_text("||"))
            command->then = SH_ON_FAILURE;
        else if (accept_text("&"))
            command->in_background = 1;
        else if (!at_any("\n") && !at_list_end())
            require(accept_text(";"), NULL);
        must_go_on = command->then != SH_ALWAYS;
    }
    ascend();
    return link;
}

/* script: list */
static const void *parse_script(void) {
    ascend(); /* the outermost list is no level */
    parse_list(&whole_script);
    require(!*scanner.at, NULL);
    return whole_script;
}

static const void *parse_literal_word(void) {
    return sh_literal(parse_word());
}

/* After an error, returns the commands before it: a shell would have run
 * them. */
const ShCommand *sh_parse(const char *text, SyntaxError *error) {
    context = no_context;
    looked_ahead = 0;
    whole_script = NULL;
    parse(text, parse_script, error);
    return whole_script;
}

/* One word without its quotes, or NULL if it holds an expansion. */
const char *sh_literal_word(const char *text, const char **rest) {
    const char *word;

    context = no_context;
    looked_ahead = 0;
    word = parse(text, parse_literal_word, NULL);
    *rest = scanner.at;
    return word;
}
