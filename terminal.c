/* The process that the person sees. It relays between their terminal and the
 * agent's, passes on signals and job control, and puts the supervisor's
 * questions where the agent cannot answer them: the agent has a
 * pseudo-terminal, and never sees what is typed at a question. */
#include "session.h"

#define TICK_MS 100
#define REDRAW_MS 200
#define SENTENCE_PAUSE_MS 700
#define MAX_KEYS 4096

#define ESCAPE '\033'
#define CONTROL_C '\003'
#define CONTROL_D '\004'
#define DELETE '\177'

/* With these a terminal marks what is pasted. */
#define MARK_PASTES "\033[?2004h"
#define UNMARK_PASTES "\033[?2004l"
#define PASTE_BEGINS "\033[200~"
#define PASTE_ENDS "\033[201~"

enum { SUPERVISOR, SIGNALS, KEYS, MASTER, POLLED };
static struct pollfd polled[POLLED];

static Inbox supervisor = {-1, NULL, 0};
static int master = -1, slave; /* the agent's terminal, if it has one */
static int screen;             /* where the person sees what is written */

/* We hold the keyboard, in raw mode, unless it is another's: a shell's while we
 * are in the background, or a pager's at the end of our pipeline. */
static struct {
    int is_held, is_in_pipeline;
    struct termios cooked;
    tcflag_t agents_first_modes;

    char unsent[MAX_KEYS]; /* while the agent's terminal is full */
    ssize_t unsent_len;
    char latest[2 * MAX_KEYS]; /* the last that were typed, Enter as \n */
    size_t latest_len;
    unsigned long last_key; /* 0 after Enter */
} keyboard;

/* The private modes of xterm that would spoil a question or its answer. */
static struct {
    int number;
    int usual; /* the last letter of the sequence that a shell would send */
    int is_changed;
} modes[] = {
    {1049, 'l', 0}, /* the alternate screen, */
    {1047, 'l', 0}, /* in three spellings, */
    {47, 'l', 0},   /* which come first */
    {1000, 'l', 0}, /* reports of the mouse's buttons */
    {1002, 'l', 0}, /* of dragging */
    {1003, 'l', 0}, /* of every move */
    {1006, 'l', 0}, /* one spelling of those */
    {1015, 'l', 0}, /* and another */
    {1004, 'l', 0}, /* reports of the focus */
    {2004, 'l', 0}, /* marks around pasted text */
    {2026, 'l', 0}, /* output is held back */
    {25, 'h', 0}    /* the cursor is shown */
};

static int uses_kitty_keys;
static int other_keys; /* the level of xterm's modifyOtherKeys */

void send_typed(int fd, MessageType type, int number, const char *text) {
    send_message(fd, list_of(decimal(type), decimal(number), text, END));
}

/* The screen. The modes that an agent sets on it are followed, so that a
 * question can set them aside and put them back. */

/* Where to write so that the person at standard input sees it. */
static int open_screen(void) {
    if (isatty(STDOUT_FILENO))
        return STDOUT_FILENO;
    if (isatty(STDERR_FILENO))
        return STDERR_FILENO;
    return open(or_else(ttyname(STDIN_FILENO), "/dev/tty"),
                O_WRONLY | O_NOCTTY | O_CLOEXEC);
}

static void show(const char *text) {
    write_text(screen, replace(text, "\n", "\r\n"));
}

/* It is given without its ESC [. */
static void follow_sequence(const char *body, int last) {
    List numbers = split(body, "?;hl");
    int i;

    if (*body == '?' && (last == 'h' || last == 'l'))
        for (i = 0; i < COUNT(modes); i++)
            if (listed(numbers, decimal(modes[i].number)))
                modes[i].is_changed = last != modes[i].usual;

    if (last == 'u' && (*body == '>' || *body == '='))
        uses_kitty_keys = 1;
    if (last == 'm' && starts_with(body, ">4"))
        other_keys = body[2] == ';' ? atoi(body + 3) : 0;
}

static void follow_screen(const char *output, size_t len) {
    static char sequence[32]; /* the control sequence that it has begun */
    static size_t sequence_len;
    size_t i;

    for (i = 0; i < len; i++) {
        if (output[i] == ESCAPE || sequence_len == sizeof sequence - 1)
            sequence_len = 0;
        if (!sequence_len && output[i] != ESCAPE)
            continue;

        sequence[sequence_len++] = output[i];
        if (sequence_len <= 2 || output[i] < '@')
            continue;

        sequence[sequence_len] = '\0';
        if (sequence[1] == '[' && strchr("?>=", sequence[2]))
            follow_sequence(sequence + 2, output[i]);
        sequence_len = 0;
    }
}

/* Sets them aside, or puts them back. A program that draws on the main screen
 * keeps it, and the question takes the alternate one. */
static void switch_modes(int aside, int agent_draws) {
    int has_alternate =
        modes[0].is_changed || modes[1].is_changed || modes[2].is_changed;
    int i;

    /* Each screen has its own stack of kitty's keyboard modes. */
    if (uses_kitty_keys && !aside)
        show("\033[<u");

    for (i = 0; i < COUNT(modes); i++)
        if (modes[i].is_changed)
            show(format("\033[?%d%c", modes[i].number,
                        (modes[i].usual == 'l') == aside ? 'l' : 'h'));

    if (agent_draws && !has_alternate)
        show(aside ? "\033[?1049h\033[H\033[2J" : "\033[?1049l");
    if (other_keys)
        show(format("\033[>4;%dm", aside ? 0 : other_keys));
    if (uses_kitty_keys && aside)
        show("\033[>0u");
}

/* A row fewer makes a program redraw once the row comes back. */
static void copy_size(int rows_fewer) {
    struct winsize size;

    if (ioctl(STDIN_FILENO, TIOCGWINSZ, &size) != 0)
        return;
    if (size.ws_row > 0)
        size.ws_row = (unsigned short)(size.ws_row - rows_fewer);
    ioctl(master, TIOCSWINSZ, &size);
}

/* Returns whether there was anything to relay. */
static int relay_output(void) {
    char block[16384];
    ssize_t got = read(master, block, sizeof block);

    if (got <= 0)
        return 0;
    follow_screen(block, got);
    return write_all(screen, block, got) == 0;
}

static void drain_output(void) {
    int rounds = 64; /* a background process may never stop writing */

    while (master >= 0 && rounds > 0 && relay_output())
        rounds--;
}

/* The keyboard */

static int is_in_front(void) {
    pid_t front = tcgetpgrp(STDIN_FILENO);

    return front < 0 || front == getpgrp();
}

/* A job that starts in the background must leave the terminal alone. */
int has_terminal(void) {
    return tcgetattr(STDIN_FILENO, &keyboard.cooked) == 0 && is_in_front();
}

/* In the background this stops us, until the person brings us to the front. */
static void take_keyboard(void) {
    struct termios raw;

    if (keyboard.is_in_pipeline &&
        !keyboard.is_held) /* a pager may have set its own modes */
        tcgetattr(STDIN_FILENO, &keyboard.cooked);

    raw = keyboard.cooked;
    cfmakeraw(&raw);
    if (!isatty(STDOUT_FILENO)) /* the pipeline's end prints lines */
        raw.c_oflag = keyboard.cooked.c_oflag;

    tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
    keyboard.is_held = 1;
}

static void release_keyboard(void) {
    if (keyboard.is_held && is_in_front())
        tcsetattr(STDIN_FILENO, TCSADRAIN, &keyboard.cooked);
    keyboard.is_held = 0;
}

static tcflag_t modes_of(int terminal) {
    struct termios settings;

    return tcgetattr(terminal, &settings) == 0 ? settings.c_lflag : 0;
}

/* Takes the keyboard if it is free, and returns whether to wait for keys. In a
 * pipeline it is taken only once it is needed: a line was typed, or the agent
 * has set its terminal's modes. A pager is known by having set ours. */
static int tend_keyboard(int keys_are_ready) {
    if (keyboard.is_held)
        return 1;
    if (!is_in_front())
        return 0;
    if (keyboard.is_in_pipeline && !(modes_of(STDIN_FILENO) & ICANON))
        return 0;

    if (!keyboard.is_in_pipeline || keys_are_ready ||
        modes_of(slave) != keyboard.agents_first_modes)
        take_keyboard();
    return 1;
}

static void note_keys(const char *keys, size_t len) {
    size_t i;

    if (keyboard.latest_len > MAX_KEYS) {
        memmove(keyboard.latest,
                keyboard.latest + keyboard.latest_len - MAX_KEYS, MAX_KEYS);
        keyboard.latest_len = MAX_KEYS;
    }
    for (i = 0; i < len; i++)
        keyboard.latest[keyboard.latest_len++] =
            (char)(keys[i] == '\r' ? '\n' : keys[i]);

    /* A report, or a key such as an arrow, is no part of a sentence. */
    if (*keys != '\033')
        keyboard.last_key = keyboard.latest[keyboard.latest_len - 1] == '\n'
                                ? 0
                                : milliseconds();
}

/* Returns -1 if the terminal has gone. */
static int relay_keys(int keys_are_ready) {
    ssize_t done;

    if (keys_are_ready && keyboard.is_held && keyboard.unsent_len == 0) {
        ssize_t got =
            read(STDIN_FILENO, keyboard.unsent, sizeof keyboard.unsent);

        if (got <= 0)
            return -1;
        keyboard.unsent_len = got;
        note_keys(keyboard.unsent, got);
    }

    done = keyboard.unsent_len > 0
               ? write(master, keyboard.unsent, keyboard.unsent_len)
               : 0;
    if (done > 0) {
        keyboard.unsent_len -= done;
        memmove(keyboard.unsent, keyboard.unsent + done, keyboard.unsent_len);
    }
    return 0;
}

static int is_mid_sentence(void) {
    return keyboard.last_key &&
           milliseconds() - keyboard.last_key < SENTENCE_PAUSE_MS;
}

/* What the agent left unread, be it half a line. */
static ssize_t read_unread(char *into) {
    struct termios settings = keyboard.cooked;

    cfmakeraw(&settings);
    settings.c_cc[VMIN] = 0;
    settings.c_cc[VTIME] = 0;
    if (tcsetattr(slave, TCSANOW, &settings) != 0)
        return -1;
    return read(slave, into, MAX_KEYS);
}

/* Keys that were typed ahead are for the shell. They go back only if they are
 * just what the person typed last, so the agent can put no words in. Some
 * kernels refuse TIOCSTI, and there they are lost. */
static void return_unread_keys(void) {
    char unread[MAX_KEYS];
    ssize_t len =
        keyboard.latest_len && is_in_front() ? read_unread(unread) : 0;
    ssize_t i;

    if (len <= 0 || (size_t)len > keyboard.latest_len ||
        memcmp(unread, keyboard.latest + keyboard.latest_len - len, len) != 0)
        return;

    for (i = 0; i < len; i++)
        ioctl(STDIN_FILENO, TIOCSTI, &unread[i]);
}

/* Makes the agent's terminal, with the modes of the person's. Returns its slave
 * end. */
int open_terminal(int *master_end) {
    struct stat output;

    slave = -1;
    master = private_fd(posix_openpt(O_RDWR | O_NOCTTY));
    if (master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0)
        slave = open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (slave < 0)
        die(format("cannot open a pseudo-terminal: %s; with </dev/null, "
                   "questions are denied",
                   strerror(errno)));

    fcntl(master, F_SETFL, O_NONBLOCK);
    tcsetattr(slave, TCSANOW, &keyboard.cooked);
    keyboard.agents_first_modes = keyboard.cooked.c_lflag;
    keyboard.is_in_pipeline =
        fstat(STDOUT_FILENO, &output) == 0 &&
        (S_ISFIFO(output.st_mode) || S_ISSOCK(output.st_mode));
    copy_size(0);
    screen = open_screen();

    *master_end = master;
    return slave;
}

/* Signals and job control */

static void tell(MessageType type, int number) {
    send_typed(supervisor.fd, type, number, "");
}

static void hang_up(void) {
    tell(MESSAGE_JOB_SIGNAL, SIGHUP);
    release_keyboard();
    close(master);
    master = -1;
}

/* An agent that shares our terminal hears from that itself. */
static void pass_on(Signal caught) {
    if (!caught.from_terminal)
        tell(MESSAGE_SIGNAL, caught.number);
    else if (master >= 0 && caught.number == SIGHUP)
        hang_up();
    else if (master >= 0)
        tell(MESSAGE_JOB_SIGNAL, caught.number);
}

static void take_signal(void) {
    Signal caught = next_signal();

    /* The shell has had the terminal meanwhile, and may have it still. */
    if (caught.number == SIGCONT && keyboard.is_held) {
        release_keyboard();
        tend_keyboard(1);
    }

    if (caught.number == SIGWINCH || caught.number == SIGCONT)
        copy_size(0);
    else if (caught.number && caught.number != SIGPIPE)
        pass_on(caught);
}

/* The agent has stopped. So do we, so that the shell sees it, and it goes on
 * when we do. */
static void suspend(void) {
    struct sigaction ours;

    drain_output();
    release_keyboard();

    sigaction(SIGTSTP, NULL, &ours);
    signal(SIGTSTP, SIG_DFL);
    kill(0, SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);

    tend_keyboard(0);
    tell(MESSAGE_JOB_SIGNAL, SIGCONT);
}

/* The question. An answer is one letter and Enter, typed after the question
 * appeared. A sentence, pasted text and the terminal's own reports approve
 * nothing. */

/* While a question is up, the agent's output waits. Any word from the
 * supervisor means that the question is off. */
static int wait_for_keys(void) {
    polled[KEYS].fd = STDIN_FILENO;

    while (master >= 0) {
        if (supervisor.len)
            return 0;
        if (poll(polled, KEYS + 1, -1) <= 0)
            continue;
        if (polled[SUPERVISOR].revents)
            return 0;
        if (!polled[SIGNALS].revents)
            return 1;
        take_signal();
    }
    return supervisor.fd < 0; /* `aq allow` only has to read them */
}

static void erase_character(Buf *line) {
    if (!line->len)
        return;

    do
        line->len--;
    while (line->len && (line->s[line->len] & 0xc0) == 0x80);
    line->s[line->len] = '\0';
    show("\b \b");
}

/* Keys that come in one read with an escape are a paste or a report. */
static int is_typed(const char *keys, int *is_pasting) {
    const char *escape = strchr(keys, ESCAPE);
    int has_escape = escape != NULL;

    for (; escape; escape = strchr(escape + 1, ESCAPE)) {
        if (starts_with(escape, PASTE_BEGINS))
            *is_pasting = 1;
        if (starts_with(escape, PASTE_ENDS))
            *is_pasting = 0;
    }
    return !has_escape && !*is_pasting;
}

/* Returns whether the line has ended. An Enter with more behind it was not
 * pressed by itself, and is a space. */
static int edit(Buf *line, const char *keys) {
    for (; *keys; keys++) {
        int key = (unsigned char)*keys;

        if (key == CONTROL_C || key == CONTROL_D) {
            line->len = 0;
            return 1;
        }
        if (!keys[strspn(keys, "\r\n")])
            return 1;

        if (key == '\b' || key == DELETE) {
            erase_character(line);
        } else {
            put_char(line, key < ' ' ? ' ' : key);
            show(line->s + line->len - 1);
        }
    }
    return 0;
}

/* NULL if the question is off. A terminal that is gone gives an empty line. */
static const char *read_line(void) {
    int is_pasting = 0;
    Buf line = {0};

    tcflush(STDIN_FILENO, TCIFLUSH);
    show("\nOne letter, then Enter: ");
    while (wait_for_keys()) {
        char keys[512];
        ssize_t got = read(STDIN_FILENO, keys, sizeof keys - 1);

        if (got <= 0)
            return "";
        keys[got] = '\0';
        if (is_typed(keys, &is_pasting) && edit(&line, keys))
            return text_of(&line);
    }
    return NULL;
}

/* Returns a letter that the page offers, and after a d any words that came with
 * it. NULL if the question is off. */
static const char *ask_page(const Tree *question, const char *page) {
    const char *text = printable_lines(text_at(question, page));
    const char *letters = text_at(question, concat(page, "_letters", ""));

    show(concat("\n", bold(screen, up_to(text, "\n")),
                text + strcspn(text, "\n")));
    for (;;) {
        const char *line = read_line();
        int letter = line ? tolower((unsigned char)*line) : 0;

        if (!letter)
            return line ? "d" : NULL;
        if (letter == 'd' && strchr(" :,", line[1]))
            return concat("d", line + 1 + strspn(line + 1, " :,"), "");
        if (!line[1] && strchr(letters, letter))
            return lower(line);
    }
}

/* The keyboard must be held. */
static const char *ask(const Tree *question) {
    const char *answer;

    show("\a" MARK_PASTES);
    answer = ask_page(question, "brief");
    if (answer && *answer == VIEW_ALL) {
        show("\n");
        answer = ask_page(question, "whole");
    }
    show("\n" UNMARK_PASTES);
    return answer;
}

/* For `aq allow`. Returns the letter. */
int ask_on_terminal(const Tree *question) {
    const char *answer;

    screen = open_screen();
    take_keyboard();
    answer = ask(question);
    release_keyboard();
    return *answer;
}

/* Not before the answer is sent: an agent that waits in vfork notices
 * nothing. */
static void have_agent_redraw(void) {
    unsigned long start = milliseconds();

    copy_size(1);
    while (milliseconds() - start < REDRAW_MS) {
        drain_output();
        poll(NULL, 0, 10);
    }
    copy_size(0);
}

static void put_question(List message) {
    struct termios theirs;
    int draws = tcgetattr(master, &theirs) == 0 && !(theirs.c_lflag & ICANON);
    int was_held = keyboard.is_held;
    const char *answer;

    take_keyboard();
    drain_output();
    switch_modes(1, draws);

    answer = ask(json_parse(message.v[TEXT_FIELD], JSON_STRICT, NULL));
    if (!answer)
        show("The command is no longer waiting.\n");

    switch_modes(0, draws);
    if (!was_held)
        release_keyboard();

    if (answer)
        send_typed(supervisor.fd, MESSAGE_ANSWER, atoi(message.v[NUMBER_FIELD]),
                   answer);
    if (draws)
        have_agent_redraw();
}

/* The loop */

/* Waits for anything to happen, and deals with all but the supervisor's
 * messages. Returns whether one of those has come. */
static int relay_once(int must_tick) {
    int wants_keys = master >= 0 && tend_keyboard(0);

    polled[KEYS].fd = wants_keys && !keyboard.unsent_len ? STDIN_FILENO : -1;
    polled[MASTER].fd = master;
    polled[MASTER].events = keyboard.unsent_len ? POLLIN | POLLOUT : POLLIN;

    /* Nothing tells us when the keyboard comes free. */
    if (master >= 0 && !keyboard.is_held)
        must_tick = 1;
    if (poll(polled, POLLED, must_tick ? TICK_MS : -1) <= 0)
        return 0;

    if (polled[MASTER].revents & POLLIN)
        relay_output();
    if (polled[SIGNALS].revents) {
        take_signal();
        return 0;
    }

    if (polled[KEYS].revents)
        tend_keyboard(1);
    if (master >= 0 && relay_keys(polled[KEYS].revents) != 0)
        hang_up();
    return polled[SUPERVISOR].revents;
}

/* The last message is empty if the supervisor has died. */
static int leave(List last) {
    drain_output();
    if (master >= 0)
        return_unread_keys();
    release_keyboard();

    if (!last.n) {
        say("the supervisor has died; every command of this session is now refused");
        return EXIT_REFUSED;
    }
    write_text(STDERR_FILENO, last.v[TEXT_FIELD]);
    return atoi(last.v[NUMBER_FIELD]);
}

/* Returns the agent's status. */
int relay_terminal(int socket) {
    static const int signals[] = {SIGHUP,  SIGINT,  SIGQUIT,  SIGTERM,
                                  SIGUSR1, SIGUSR2, SIGWINCH, SIGPIPE,
                                  SIGCONT, SIGTSTP, 0};
    Mark start = arena_mark();
    List question = {0};
    int i;

    supervisor.fd = polled[SUPERVISOR].fd = socket;
    polled[SIGNALS].fd = pipe_signals(signals);
    for (i = 0; i < POLLED; i++)
        polled[i].events = POLLIN;
    if (master < 0) /* the agent is in our job, and stops with us */
        signal(SIGTSTP, SIG_DFL);

    for (;;) {
        int must_ask = question.n && master >= 0;

        if (must_ask && !supervisor.len && !is_mid_sentence()) {
            put_question(question);
            question.n = 0;
        } else if (supervisor.len || relay_once(must_ask)) {
            List message = receive_message(&supervisor);
            int type = message.n ? atoi(message.v[TYPE_FIELD]) : MESSAGE_EXIT;

            if (type == MESSAGE_EXIT)
                return leave(message);
            if (type == MESSAGE_STOPPED)
                suspend();
            else
                question = type == MESSAGE_QUESTION ? message : list_of(END);
        }

        if (!question.n)
            arena_release(start);
    }
}
