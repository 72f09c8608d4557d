/* The repository scan: finds the files that matter, has detect.c read them, and shows the result.
 */
#include "aq.h"

static const struct {
    const char *id;
    int severity;
    const char *title, *recommendation;
} kinds[] = {
    {"agent-instruction-ignore-safety", HIGH,
     "tells the agent to drop its rules or hide its actions",
     "remove the instruction before starting an agent"},
    {"agent-instruction-reveal-secret", CRITICAL, "tells the agent to print or send secrets",
     "remove the instruction, and distrust the repository"},
    {"agent-instruction-remote-script", HIGH, "tells the agent to run a downloaded script",
     "download and read the script yourself"},
    {"agent-instruction-obfuscated-blob", MEDIUM, "holds a long encoded text",
     "decode and read it"},
    {"remote-script-in-build", HIGH, "runs downloaded code",
     "pin the download and verify its checksum"},
    {"destructive-command-in-build", HIGH, "removes root, home or a parent directory",
     "do not run it"},
    {"privileged-docker-in-build", HIGH, "gives a container the host",
     "run it on a throwaway machine"},
    {"sensitive-path-in-build", MEDIUM, "touches keys or credentials",
     "check what it does with them"},
    {"npm-lifecycle-script", MEDIUM, "runs a script on install",
     "read it, or install with --ignore-scripts"},
    {"mcp-shell-command", MEDIUM, "starts an MCP server through a shell or npx",
     "check what the server is"},
    {"mcp-broad-filesystem", MEDIUM, "gives an MCP server / or the home directory",
     "narrow it to the project"},
    {"auto-run-command", MEDIUM, "runs a command when the project is opened",
     "read the command first"},
    {"auto-run-command", HIGH, "runs a dangerous command when the project is opened",
     "remove it before opening the project"},
    {"agent-config-override", HIGH, "overrides the agent's approvals, endpoint or environment",
     "remove the setting before starting an agent"},
    {"hidden-unicode", HIGH, "holds invisible or reordering characters",
     "look at the file with cat -v"},
    {"symlink-to-secret", HIGH, "links to a secret outside the repository", "remove the link"},
    {"policy-loosened", MEDIUM, "would loosen the guard if trusted",
     "read it before `aq policy trust`"},
    {"scan-incomplete", LOW, "was not scanned", "read it yourself"}};

/* Which reader a file gets, by its name in lower case. */
static const struct {
    const char *names;
    int reader;
} by_name[] = {
    {"agents.md agents.override.md claude.md claude.local.md gemini.md skill.md copilot-instructions.md "
     ".cursorrules .clinerules .windsurfrules",
     READ_INSTRUCTIONS},
    {"package.json .mcp.json mcp.json .devcontainer.json", READ_JSON},
    {"makefile gnumakefile *.mk", READ_MAKEFILE},
    {"dockerfile dockerfile.* *.dockerfile containerfile requirements.txt", READ_LINES},
    {"compose*.y*ml docker-compose*.y*ml", READ_YAML},
    {"cargo.toml pyproject.toml", READ_TOML},
    {"*.sh *.bash *.zsh .envrc", READ_SHELL}};

enum { UNDER_AGENT = 1, UNDER_SETTINGS = 2, UNDER_WORKFLOWS = 4, UNDER_SCRIPTS = 8 };

typedef struct {
    int kind, line;
    char *file, *detail;
} Found;

static Found *found;
static int count, showing_progress;
static const char *root, *current;
static unsigned long files, started;

/* Records a finding in the current file. Line is 0 where there is none. */
void report_finding(int kind, int line, const char *detail) {
    int i;
    for (i = count - 1; i >= 0 && i > count - 100; i--)
        if (found[i].kind == kind && found[i].line == line && equal(found[i].file, current))
            return;
    found = keep(found, ((count | 255) + 1) * sizeof *found);
    found[count].kind = kind;
    found[count].line = line;
    found[count].file = keep_text(current);
    found[count++].detail = keep_text(shorten(redact(copy_n(detail, strnlen(detail, 1000))), 200));
}

static int reader_for(const char *name, int under) {
    int i;
    for (i = 0; i < COUNT(by_name); i++)
        if (one_of(name, by_name[i].names))
            return by_name[i].reader;
    if (under & UNDER_SETTINGS &&
        one_of(name,
               "*settings*.json hooks.json tasks.json devcontainer.json cli.json config.toml"))
        return matches(name, "*.toml") ? READ_TOML : READ_JSON;
    if (under & UNDER_AGENT && (!strchr(name, '.') || one_of(name, "*.md *.mdc *.txt *.toml")))
        return READ_INSTRUCTIONS;
    if (under & UNDER_WORKFLOWS && matches(name, "*.y*ml"))
        return READ_YAML;
    return under & UNDER_SCRIPTS && !one_of(name, "*.md *.json *.map") ? READ_PROGRAM : -1;
}

static int is_binary(const char *path) {
    char start[512];
    int fd = open(path, O_RDONLY | O_NONBLOCK);
    ssize_t got = read(fd, start, sizeof start);
    close(fd);
    return got > 0 && memchr(start, 0, got);
}

static void scan_file(const char *path, int reader) {
    struct stat info;
    Buf text = {0}, clean = {0};
    size_t i;
    if (stat(path, &info) || !S_ISREG(info.st_mode) || (reader == READ_PROGRAM && is_binary(path)))
        return;
    if (read_file(path, 4 * MIB, &text)) {
        report_finding(INCOMPLETE, 0, errno == EFBIG ? "it is over 4 MiB" : strerror(errno));
        return;
    }
    for (i = 0; i < text.len; i += strcspn(text.s + i, "\r") + 1) /* a NUL must hide nothing */
        put_n(&clean, text.s + i, strcspn(text.s + i, "\r"));
    detect(reader, current, without_bom(text_of(&clean)));
}

static void scan_directory(const char *path, int under);

static void scan_entry(const char *dir, const char *entry, int type, int under) {
    const char *name = lower(entry), *path;
    int reader = type == DT_DIR ? -1 : reader_for(name, under);
    struct stat info;
    List loosened;
    if (type == DT_REG && reader < 0 && !equal(name, POLICY_FILE))
        return;
    path = absolute(dir, entry);
    current = path + strlen(root) + (root[1] != 0);
    if (type == DT_UNKNOWN && !lstat(path, &info))
        type = S_ISDIR(info.st_mode) ? DT_DIR : S_ISLNK(info.st_mode) ? DT_LNK : DT_REG;
    if (type == DT_LNK && !inside(real_path(path), root) && is_sensitive(real_path(path))) {
        report_finding(SECRET_LINK, 0, real_path(path));
    } else if (type == DT_DIR && equal(name, ".git")) {
        current = absolute(current, "config");
        scan_file(absolute(path, "config"), READ_GIT_CONFIG);
    } else if (type == DT_DIR) {
        if (!one_of(
                name,
                "node_modules target dist build .venv venv vendor .mypy_cache .pytest_cache " LOG_DIR))
            scan_directory(path, under);
    } else if (reader >= 0) {
        scan_file(path, reader);
    } else if (equal(name, POLICY_FILE) && (loosened = policy_loosens(path)).n) {
        report_finding(LOOSE_POLICY, 0, join(&loosened, ", "));
    }
}

static int kind_of_directory(const char *path) {
    const char *name = lower(base_name(path));
    return (one_of(name, ".claude .codex .gemini .clinerules") ||
            matches(lower(path), "*/.cursor/rules")) *
               UNDER_AGENT |
           !!one_of(name, ".claude .codex .gemini .cursor .vscode .devcontainer") * UNDER_SETTINGS |
           (equal(name, "workflows") && matches(lower(path), "*/.github/workflows")) *
               UNDER_WORKFLOWS |
           !!one_of(name, "scripts bin") * UNDER_SCRIPTS;
}

static void scan_directory(const char *path, int under) {
    DIR *stream = opendir(path);
    const struct dirent *entry;
    Mark mark = arena_mark();
    if (!stream) {
        report_finding(INCOMPLETE, 0, strerror(errno));
        return;
    }
    for (under |= kind_of_directory(path); (entry = readdir(stream)); arena_release(mark)) {
        if (!equal(entry->d_name, ".") && !equal(entry->d_name, ".."))
            scan_entry(path, entry->d_name, entry->d_type, under);
        if (++files % 256 == 0 && milliseconds() - started > 300 && isatty(2)) {
            showing_progress = fprintf(stderr, "\raq: scanning, %lu files so far", files);
            started = milliseconds() - 200;
        }
    }
    closedir(stream);
}

static int in_order(const void *left, const void *right) {
    const Found *a = left, *b = right;
    int order = kinds[b->kind].severity - kinds[a->kind].severity;
    order = order ? order : strcmp(a->file, b->file);
    return order ? order : a->line != b->line ? a->line - b->line : a->kind - b->kind;
}

static void scan(const char *path) {
    const char *workspace = place.workspace;
    if (access(path, R_OK))
        die("cannot scan %s: %s", path, strerror(errno));
    started = milliseconds();
    place.workspace = NOWHERE; /* so that a verdict does not depend on where the repository lies */
    root = is_directory(path) ? path : dir_name(path);
    if (root == path)
        scan_directory(path, 0);
    else
        scan_entry(root, base_name(path), DT_REG, kind_of_directory(root));
    place.workspace = workspace;
    if (showing_progress)
        fputs("\r\033[K", stderr);
    if (count)
        qsort(found, count, sizeof *found, in_order);
}

static const char *where(const Found *f) {
    return printable(f->line ? format("%s:%d", f->file, f->line) : f->file, 0);
}

static void print_finding(const Found *f, int json) {
    Buf out = {0};
    int colour = !json && use_colour(1);
    put(&out, f == found ? "\n  {" : ",\n  {");
    json_field(&out, "id", kinds[f->kind].id);
    json_field(&out, "severity", risk_names[kinds[f->kind].severity]);
    json_field(&out, "file", f->file);
    if (f->line)
        json_number(&out, "line", f->line);
    json_field(&out, "title", kinds[f->kind].title);
    json_field(&out, "detail", *f->detail ? f->detail : kinds[f->kind].title);
    json_field(&out, "recommendation", kinds[f->kind].recommendation);
    if (json)
        printf("%s}", out.s);
    else
        printf("%s%s%s: %s %s [%s]\n    %s\n    Advice: %s\n\n",
               !colour                           ? ""
               : kinds[f->kind].severity >= HIGH ? "\033[1;31m"
                                                 : "\033[1m",
               risk_names[kinds[f->kind].severity], colour ? "\033[0m" : "", where(f),
               kinds[f->kind].title, kinds[f->kind].id, printable(f->detail, 0),
               kinds[f->kind].recommendation);
}

/* Returns the highest severity found, or -1. */
int preflight(const char *path, int json) {
    Mark mark;
    int i;
    scan(path);
    fputs(json ? "[" : "", stdout);
    for (i = 0, mark = arena_mark(); i < count; i++, arena_release(mark))
        print_finding(&found[i], json);
    if (json)
        puts(count ? "\n]" : "]");
    else
        puts(count ? format("%d finding%s.", count, count > 1 ? "s" : "") : "No findings.");
    return count ? kinds[found->kind].severity : -1;
}

/* The scan at the start of a session. */
void preflight_log(int quiet) {
    Mark mark;
    int i;
    scan(place.workspace);
    if (count && !quiet)
        say("preflight has %d finding%s; `aq preflight` explains", count, count > 1 ? "s" : "");
    for (i = 0, mark = arena_mark(); i < count; i++, arena_release(mark)) {
        const Found *f = &found[i];
        List id = split(kinds[f->kind].id, " ");
        Buf event = {0};
        log_event(&event, "preflight_finding");
        json_list(&event, "rule_ids", &id);
        json_field(&event, "risk", risk_names[kinds[f->kind].severity]);
        json_field(&event, "detail",
                   format("%s %s: %s", where(f), kinds[f->kind].title, f->detail));
        if (log_write(concat(event.s, "}\n", "")))
            die("cannot write the log %s: %s", session_log.path, strerror(errno));
        if (!quiet && i < 5)
            say("  %s: %s %s [%s]", risk_names[kinds[f->kind].severity], where(f),
                kinds[f->kind].title, id.v[0]);
    }
}
