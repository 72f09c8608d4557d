/* Which paths are secret, guarded, vital or disposable: one table of patterns,
 * the policy's own lists, and what git tracks.
 *
 * Most patterns are tried on a path's key: the path in lower case, as macOS
 * ignores case, with anyone's home directory written as ~. */
#define INSIDE_JUDGE
#include "judge.h"

#define MAX_KEY_SIZE 65536
#define MAX_INDEX_SIZE (256 * MIB)

typedef enum {
    CREDENTIAL,   /* secret for where it lies */
    DOUBTFUL,     /* often secret */
    SECRET_NAME,  /* these three are tried on the last name only */
    POSSIBLE_KEY, /* a private key may go by it, and so may much else */
    PUBLIC_NAME,  /* an exception to all of the above */
    GUARDED,
    AGENT_DIRECTORY,
    AGENT_NOTE, /* its plans and its memory */
    STARTUP,
    VITAL,
    BUILD_NAME, /* as any name on the way down from the workspace */
    CACHE,
    TOOL_STATE, /* tools keep it in hidden directories of home */
    PERSONAL,   /* and people keep these there */
    KIND_COUNT
} PathKind;

#define CREDENTIAL_DIRS                                                        \
    "~/.ssh ~/.aws ~/.gnupg ~/.kube ~/.docker ~/.azure ~/.config/gcloud"

/* The order of the rows means nothing. */
static const struct {
    PathKind kind;
    const char *patterns;
} path_table[] = {
    {CREDENTIAL,
     "*/.ssh */.ssh/* ~/.aws/* ~/.gnupg/* ~/.kube/* ~/.docker/* ~/.azure/* "
     "~/.config/gcloud/* */.aws/credentials */etc/shadow */etc/shadow- "
     "*/etc/gshadow /etc/master.passwd /etc/ssl/private /etc/ssl/private/* "
     "/proc/*/environ ~/library/keychains ~/library/keychains/* "
     "*/gh/hosts.yml ~/.config/git/credentials ~/.cargo/credentials* "
     "~/.gem/credentials " CREDENTIAL_DIRS},
    {DOUBTFUL,
     "*.env */credentials.json */secrets.y*ml */secrets.json */.dev.vars "
     "~/.*_history /dev/sd* /dev/nvme* */run/secrets/* */glab-cli/config.yml "
     "*/rclone.conf ~/.terraform.d/credentials* */huggingface/token "
     "*/.password-store/*.gpg"},
    {SECRET_NAME,
     ".env .env.* .env-* .env_* ssh_host_*_key *.key key.pem *-key.pem "
     "*_key.pem *.key.pem cakey.pem priv*.pem *private.pem *privkey.pem *.p12 "
     "*.pfx *.ppk .npmrc .pypirc .netrc _netrc .git-credentials .pgpass "
     ".vault-token .my.cnf .s3cfg id_rsa* id_dsa* id_ecdsa* id_ed25519* "
     "id_*_sk"},
    {POSSIBLE_KEY, "*.pem *.p8 id_* *_rsa *_ecdsa *_ed25519"},
    {PUBLIC_NAME,
     "*.pub known_hosts* authorized_keys* *example *sample *template *dist "
     "*.example.* *.sample.* *.template.* pub*.pem pub*.key *public*.key "
     "*public*.pem *pubkey.* *.pub.*"},
    {GUARDED,
     "*/.agent-quarantine */.agent-quarantine/* ~/.config/agent-quarantine "
     "~/.config/agent-quarantine/* ~/.local/state/agent-quarantine/*"},

    /* A person's shells, logins and desktops. */
    {STARTUP,
     "~/.bashrc ~/.bashrc.d/* ~/.bash_profile ~/.bash_log* ~/.bash_aliases "
     "~/.profile ~/.zshrc ~/.zshenv ~/.zprofile ~/.zlog* ~/.config/zsh/.zshrc "
     "~/.config/zsh/.zshenv ~/.oh-my-zsh/custom/*.zsh ~/.*kshrc ~/.*cshrc "
     "~/.login ~/.config/fish/*.fish ~/.config/nushell/*.nu ~/*/*profile.ps1"},
    {STARTUP,
     "~/.xprofile ~/.xinitrc ~/.xsession ~/.xsessionrc ~/.pam_environment "
     "~/.config/autostart/* ~/.config/systemd/*/* ~/.config/environment.d/* "
     "~/.local/share/systemd/*/* ~/.ssh/authorized_keys "
     "~/.ssh/authorized_keys2 ~/.ssh/rc ~/.ssh/environment "
     "~/library/launchagents/* ~/appdata/*/programs/startup/*"},
    /* The system's shells, timers and services. */
    {STARTUP,
     "/etc/profile /etc/profile.d/* /etc/*bashrc /etc/zsh* /etc/zprofile "
     "/etc/zlog* /etc/csh.* /etc/fish/* /etc/environment /etc/environment.d/* "
     "/etc/*crontab /etc/crontabs/* /etc/cron.*/* /etc/periodic/*/* "
     "/var/spool/cron/* /var/spool/at/* /var/at/* /var/cron/tabs/*"},
    {STARTUP,
     "/etc/systemd/*/* /lib/systemd/*/* /usr/lib/systemd/*/* /etc/init.d/* "
     "/usr/local/lib/systemd/*/* /etc/rc*.d/* /etc/rc.local /etc/ld.so.preload "
     "/etc/update-motd.d/* /etc/xdg/autostart/* /library/launchagents/* "
     "/library/launchdaemons/* /system/library/launch*/* "
     "/programdata/*/programs/startup/*"},

    {VITAL,
     "/ /bin /boot /dev /etc /home /lib /lib32 /lib64 /opt /proc /root /run "
     "/sbin /srv /sys /usr /var /mnt /media /usr/bin /usr/sbin /usr/lib "
     "/usr/lib64 /usr/libexec /usr/local /usr/share /usr/include /var/lib "
     "/var/home /users /system /system/library /library /applications /volumes "
     "/private /windows /windows/system32 /program_files /program_files_(x86) "
     "/programdata ~ ~/.config ~/library " CREDENTIAL_DIRS},
    {BUILD_NAME,
     "build _build .build builddir cmake-build-* dist out obj target "
     "node_modules coverage htmlcov _site .coverage __pycache__ .*_cache "
     ".cache .tox .nox .venv venv *.egg-info .eggs .next .nuxt *.orig *.swp "
     ".svelte-kit .parcel-cache .nyc_output .vite .astro .output .gradle "
     ".dart_tool zig-out .turbo .zig-cache CMakeFiles DerivedData "
     "*.tsbuildinfo *.pyc *.pyo *.o *.class *.log *.tmp .DS_Store"},
    {CACHE, "*/.cache/* */caches/* */.npm/* */.cargo/* */go/pkg/*"},
    {TOOL_STATE,
     "~/.*/* ~/.*history* ~/.*hst* ~/.*hsts ~/.viminfo* ~/.zcompdump* "
     "~/.*.lock ~/.*.tmp* ~/go/* ~/library/* /run/* /var/run/* /var/lock/* "
     "/var/log/* /var/folders/* /dev/shm/* */__pycache__/* */site-packages/* "
     "*/node_modules/*"},
    {PERSONAL,
     "~/.config/* ~/.dotfiles/* ~/.password-store/* ~/.vim/* ~/.emacs.d/* "
     "~/.ssh/* ~/.gnupg/* ~/.local/bin/* ~/.local/share/keyrings/* "
     "~/library/mobile* ~/library/cloudstorage/* ~/library/mail/*"},

    /* The paths of particular agents, to the end of the table. All else in
     * their directories is ordinary. */
    {CREDENTIAL,
     "*/.claude/.credentials.json */.codex/auth.json "
     "*/.codex/.credentials.json */.gemini/oauth_creds.json "
     "~/.gemini/*-tokens*.json ~/.gemini/*-credentials.json "
     "~/.cline/data/secrets.json ~/.cline/data/settings/providers.json "
     "~/.cline/data/settings/*oauth* ~/*cursor/auth.json ~/.continue/auth.json "
     "*/opencode/*auth.json ~/.aider/oauth-keys.env"},
    {CREDENTIAL,
     "*/.qwen/oauth_creds.json ~/.qwen/*-tokens*.json ~/.copilot/config.json "
     "~/.copilot/mcp-oauth-config/*"},
    {GUARDED,
     "*/.qwen/settings.json */.qwen/hooks */.qwen/hooks/* ~/.qwen/trusted*.json "
     "/etc/qwen-code/* ~/.copilot/*config.json ~/.copilot/settings.json "
     "*/.copilot/hooks */.copilot/hooks/* */.github/hooks */.github/hooks/* "
     "*/.github/copilot/settings*.json"},
    {DOUBTFUL,
     "~/.claude.json ~/.claude/.claude.json ~/.config/github-copilot/*.json"},
    {GUARDED,
     "*/.claude/settings*.json */.claude/hooks */.claude/hooks/* "
     "~/.claude/.claude.json "
     "~/.claude.json ~/.claude/plugins/*/hooks.json */.codex/config.toml "
     "*/.codex/managed_config.toml */.codex/hooks.json "
     "*/.codex/requirements.toml */.codex/hooks */.codex/hooks/* "
     "*/.codex/rules */.codex/rules/* */.gemini/settings.json */.gemini/hooks "
     "*/.gemini/hooks/* */.gemini/policies */.gemini/policies/* "
     "~/.gemini/trusted*.json"},
    {GUARDED,
     "*/.cursor/hooks.json */.cursor/hooks */.cursor/hooks/* "
     "*/.cursor/cli*.json */.cursor/settings.json */.cursor/permissions.json "
     "*/.cursor/sandbox.json */.cline/hooks */.cline/hooks/* "
     "*/.clinerules/hooks */.clinerules/hooks/* ~/documents/cline/hooks "
     "~/documents/cline/hooks/* ~/.cline/data/globalstate.json "
     "~/.cline/data/settings/* */.continue/permissions.yaml "
     "*/.continue/settings*.json ~/.continue/config.yaml"},
    {GUARDED,
     "~/.config/opencode/opencode.json* */.opencode/opencode.json* "
     "~/.config/opencode/plugin*/* */.opencode/plugin*/* /etc/claude-code/* "
     "/etc/codex/* /etc/gemini-cli/* /etc/cursor/* /program*/claudecode/* "
     "/library/application*support/claudecode/* "
     "/library/application*support/geminicli/* "
     "/library/application*support/cursor/*"},
    {AGENT_DIRECTORY,
     "*/.qwen */.copilot /etc/qwen-code "
     "*/.claude */.codex */.gemini */.cursor */.cline */.continue */.opencode "
     "~/.cline/data ~/.cline/data/settings ~/documents/cline "
     "~/.config/opencode /etc/claude-code /etc/codex /etc/gemini-cli "
     "/etc/cursor /library/application*support/claudecode "
     "/library/application*support/geminicli"},
    {AGENT_NOTE, "~/.claude/plans/* ~/.claude/projects/*/memory/* "
                 "~/.claude/agent-memory/* ~/.claude/todos/* ~/.gemini/tmp/* "
                 "~/.cursor/plans/* ~/.codex/memories/*"},
    {TOOL_STATE, "~/.claude.json*"}};

/* An agent's settings that count only at the top of a project. */
#define AGENT_PROJECT_FILES "opencode.json opencode.jsonc"

/* Where these variables are set, an agent keeps its files there instead. */
static struct {
    const char *variable, *below, *key;
    char *dir; /* empty where it is not set */
} moved_directories[] = {{"CLAUDE_CONFIG_DIR", ".", "~/.claude", NULL},
                         {"CODEX_HOME", ".", "~/.codex", NULL},
                         {"COPILOT_HOME", ".", "~/.copilot", NULL},
                         {"QWEN_HOME", ".", "~/.qwen", NULL},
                         {"CLINE_DIR", ".", "~/.cline", NULL},
                         {"GEMINI_CLI_HOME", ".gemini", "~/.gemini", NULL}};

#define PYTHON_TOOLS                                                           \
    "pip* __pip* uv uvx twine poetry pdm hatch flit conda mamba "
#define CLOUD_TOOLS "terraform* tofu pulumi packer kubectl helm docker* "

/* These programs read and save such a file as a matter of course. */
static const struct {
    const char *paths, *programs;
} owners[] = {
    {"*/.ssh/* */id_* */ssh_host_*",
     "ssh ssh-* sshd* scp sftp mosh* dropbear*"},
    {"~/.gnupg/*", "gpg* dirmngr keyboxd scdaemon"},
    {"*/.aws/*", CLOUD_TOOLS "aws* sam cdk eksctl serverless sls s3cmd rclone"},
    {"~/.config/gcloud/*", CLOUD_TOOLS "gcloud gsutil bq gke-* gemini"},
    {"~/.azure/*", CLOUD_TOOLS "az azd kubelogin"},
    {"~/.kube/*", CLOUD_TOOLS "kube* k9s k3* kind minikube oc flux argocd "
                              "skaffold tilt stern aws gcloud az eksctl"},
    {"~/.docker/*",
     "docker* podman* buildah buildctl skopeo nerdctl crane helm"},
    {"*/.npmrc", "npm npx pnpm pnpx yarn yarnpkg bun bunx corepack deno "
                 "node-gyp opencode*"},
    {"*/.pypirc", PYTHON_TOOLS},
    {"*/.netrc */_netrc", PYTHON_TOOLS "curl wget git* go ftp heroku cargo"},
    {"*/.git-credentials ~/.config/git/credentials", "git git-* cargo"},
    {"*/gh/hosts.yml", "gh"},
    {"~/.cargo/credentials*", "cargo cargo-*"},
    {"~/.gem/credentials", "gem bundle bundler"},
    {"*/.pgpass", "psql pg_* createdb dropdb pgcli"},
    {"*/.my.cnf", "mysql* mariadb* mycli"},
    {"*/.vault-token", "vault terraform* tofu"},
    {"*/.s3cfg", "s3cmd"},
    {"*.key *.pem *.p12 *.pfx",
     "openssl certbot mkcert step nginx caddy httpd apache2 keytool"},
    {"/etc/shadow* /etc/gshadow*",
     "sudo doas su passwd chpasswd unix_chkpwd login user* group* sshd*"},
    {"/proc/*/environ", "ps pgrep pkill top htop"},
    {"~/library/keychains/*", "security codesign"},

    /* Particular agents again: their tokens and their settings. */
    {"*/.claude */.claude/* ~/.claude.json*", "claude claude.exe"},
    {"*/.codex */.codex/*", "codex codex-*"},
    {"*/.gemini */.gemini/*", "gemini"},
    {"*/.qwen */.qwen/*", "qwen"},
    {"*/.copilot */.copilot/*", "copilot"},
    {"*/.cursor */.cursor/* */cursor/auth.json", "cursor cursor-agent"},
    {"*/.cline */.cline/*", "cline"},
    {"*/.continue */.continue/*", "cn"},
    {"*/opencode/* */.opencode */.opencode/*", "opencode opencode.exe"},
    {"*/.aider*", "aider"}};

/* Trying patterns. The watch asks about every file that a build opens, so most
 * patterns are ruled out by one test of bits: a text can match only if it has
 * every pair of adjacent letters that the pattern has. */

typedef struct {
    const char *text;
    unsigned long pairs;
} Pattern;

typedef struct {
    Pattern *v;
    int n;
    List source; /* what a list of the policy was when this was made from it */
} Patterns;

/* Up to the first of the stops. Letter case makes no difference. */
static unsigned long pairs_in(const char *text, const char *stops) {
    const char *end = text + strcspn(text, stops);
    unsigned long pairs = 0;
    unsigned before = 0;

    /* Not by isalnum(), which in musl is a call. */
    for (; text < end; text++) {
        int c = (unsigned char)*text;
        unsigned here = isalpha(c) || isdigit(c) ? (c & 31) + 1 : 0;

        if (before && here)
            pairs |= 1UL << (before * 13 + here) % (CHAR_BIT * sizeof pairs);
        before = here;
    }
    return pairs;
}

static void add_pattern(Patterns *patterns, const char *text) {
    if (patterns->n % 128 == 0)
        patterns->v = keep(patterns->v, (patterns->n + 128) * sizeof(Pattern));
    patterns->v[patterns->n].text = text;
    patterns->v[patterns->n++].pairs = pairs_in(text, " [");
}

static int is_a(PathKind kind, const char *text) {
    static Patterns of_kind[KIND_COUNT];
    Patterns *patterns = &of_kind[kind];
    unsigned long missing = ~pairs_in(text, "");
    int is_made = patterns->n > 0;
    int i;

    for (i = 0; !is_made && i < COUNT(path_table); i++) {
        const char *p = path_table[i].patterns;

        for (; path_table[i].kind == kind && *p; p += strspn(p, " ")) {
            add_pattern(patterns, p);
            p += strcspn(p, " ");
        }
    }

    for (i = 0; i < patterns->n; i++)
        if (!(patterns->v[i].pairs & missing) &&
            matches(text, up_to(patterns->v[i].text, " ")))
            return 1;
    return 0;
}

/* Keys */

/* What macOS and WSL put before a path that Linux has too. */
static const char *without_volume(const char *path) {
    path = or_else(inside(path, "/system/volumes/data"), path);
    if (starts_with(path, "/private/"))
        return path + strlen("/private");
    if (starts_with(path, "/mnt/") && isalpha((unsigned char)path[5]) &&
        (!path[6] || one_of(path + 6, "/users* /windows* /program*")))
        path += strlen("/mnt/c");
    return *path ? path : "/";
}

const char *key_of(const char *path) {
    const char *rest;
    int i;

    for (i = 0; i < COUNT(moved_directories); i++) {
        char **dir = &moved_directories[i].dir;

        if (!*dir) {
            const char *given = variable(moved_directories[i].variable, "");
            const char *real =
                *given == '/'
                    ? real_path(absolute(given, moved_directories[i].below))
                    : place.home;

            *dir = keep_text(NULL, inside(place.home, real) ? "" : real);
        }
        if (**dir && inside(path, *dir))
            return lower(
                concat(moved_directories[i].key, inside(path, *dir), ""));
    }

    rest = inside(path, place.home);
    if (rest)
        return lower(concat("~", rest, ""));
    if (is_in_workspace(path))
        return lower(path);

    path = without_volume(lower(path));
    rest = starts_with(path, "/var/") ? path + strlen("/var") : path;
    if (starts_with(rest, "/home/") || starts_with(path, "/users/"))
        rest = strchr(rest + 1, '/');
    else if (!inside(rest, "/root"))
        return path;
    return concat("~", or_else(strchr(rest + 1, '/'), ""), "");
}

/* Places */

/* In a worktree or a submodule, .git is a file that names the directory. */
static const char *git_directory(const char *top) {
    const char *pointer = text_in_file(absolute(top, ".git"));

    return absolute(top, starts_with(pointer, "gitdir: ")
                             ? up_to(pointer + strlen("gitdir: "), "\n")
                             : ".git");
}

static List worktrees;
static int has_looked_for_worktrees;

/* Each has an entry in the repository that names its .git file, and that file
 * names the entry. One that holds home would make too much ordinary. */
void find_worktrees(void) {
    List entries = paths_in(absolute(place.repository, ".git/worktrees"));

    forget_items(&worktrees);
    has_looked_for_worktrees = 1;
    if (!equal(place.repository, place.workspace) &&
        !inside(place.home, place.repository) &&
        is_directory(absolute(place.repository, ".git")))
        keep_item(&worktrees, place.repository);

    while (entries.n) {
        const char *entry = shift(&entries);
        const char *file = absolute(
            entry, up_to(text_in_file(absolute(entry, "gitdir")), "\n"));
        const char *top = real_path(dir_name(file));

        if (equal(real_path(git_directory(top)), real_path(entry)) &&
            !inside(place.home, top))
            keep_item(&worktrees, top);
    }
}

const char *worktree_of(const char *path) {
    int i;

    if (inside(path, place.workspace))
        return place.workspace;
    if (!has_looked_for_worktrees)
        find_worktrees();
    for (i = 0; i < worktrees.n; i++)
        if (inside(path, worktrees.v[i]))
            return worktrees.v[i];
    return NULL;
}

int is_in_workspace(const char *path) {
    return worktree_of(path) != NULL;
}

/* The temporary directory that the path lies in, or NULL. On macOS /tmp is a
 * link, and each user has another under /var/folders. */
static const char *temporary_directory(const char *path) {
    static char *real_tmp;
    const char *key = without_volume(lower(path));
    const char *rest = inside(key, "/tmp");

    if (inside(path, place.tmp))
        return place.tmp;
    if (matches(key, "/var/folders/*/*/t/*"))
        rest = strstr(key, "/t/") + strlen("/t");
    if (rest)
        return copy_n(path, strlen(path) - strlen(rest));
    if (!real_tmp)
        real_tmp = keep_text(NULL, real_path("/tmp"));
    return inside(path, real_tmp) ? real_tmp : NULL;
}

/* A workspace or a home that lies in the temporary directory is not. */
int is_temporary(const char *path) {
    const char *tmp = temporary_directory(path);

    if (!tmp || (is_in_workspace(path) && inside(place.workspace, tmp)))
        return 0;
    return !inside(path, place.home) || !inside(place.home, tmp) ||
           equal(place.home, tmp);
}

int is_temporary_directory(const char *path) {
    return equal(temporary_directory(path), path);
}

/* The system's, a home, a store of credentials, or a parent of our home. */
int is_vital_directory(const char *path) {
    if (inside(place.home, path))
        return 1;
    if (is_in_workspace(path) && !inside(place.home, place.workspace))
        return 0;
    return is_a(VITAL, replace(key_of(path), " ", "_"));
}

int is_block_device(const char *path) {
    return starts_with(path, "/dev/") &&
           one_of(path + strlen("/dev/"),
                  "sd* hd* vd* xvd* nvme* mmcblk* disk* rdisk* md* dm-* "
                  "mapper/* loop* nbd* ada* da0* da1* wd0* root vg*/* block/*");
}

/* A device, or a container engine's socket. */
int controls_host(const char *path) {
    return one_of(key_of(path), "*/docker.sock */podman.sock */containerd.sock "
                                "*/crio.sock /dev/* /var/run */run/docker "
                                "*/run/podman */run/containerd") &&
           !one_of(path, "/dev/shm /dev/shm/* /dev/*random /dev/log " STREAMS);
}

int is_cache(const char *path) {
    return is_a(CACHE, lower(path));
}

int is_tool_state(const char *path) {
    const char *key = key_of(path);

    if (starts_with(key, "~/.config/") &&
        one_of(key, "*/configstore/* */telemetry/* *cache* */logs/* *state* "
                    "*.lock *-nodejs/* */ngrok/* */gcloud/* */opencode/* "
                    "*/github-copilot/*"))
        return 1;
    return is_cache(path) || (is_a(TOOL_STATE, key) && !is_a(PERSONAL, key));
}

/* Files that decide what runs */

/* The store is place.config or place.state, to which a link may lead. */
static int is_in_store(const char *path, const char *store) {
    const char *folded = lower(path);

    return strstr(folded, base_name(store)) &&
           (inside(folded, lower(store)) || inside(path, real_path(store)));
}

int is_guard_file(const char *path) {
    const char *key = key_of(path);
    List guarded = place.guarded;

    while (guarded.n)
        if (inside(path, shift(&guarded)))
            return 1;
    if (is_in_store(path, place.config) || is_in_store(path, place.state))
        return 1;
    if (is_temporary(path))
        return 0;

    /* Further down in the project, such a file is an example. */
    if (one_of(base_name(key), POLICY_FILE " " AGENT_PROJECT_FILES) &&
        (!is_in_workspace(path) || equal(dir_name(path), worktree_of(path))))
        return 1;
    return is_a(GUARDED, key);
}

int is_agent_directory(const char *path) {
    return is_a(AGENT_DIRECTORY, key_of(path)) && !is_temporary(path);
}

int holds_guard_file(const char *path) {
    List guarded = place.guarded;

    if (equal(path, place.tmp))
        return 0;
    while (guarded.n)
        if (inside(shift(&guarded), path))
            return 1;
    return inside(place.state, path) || is_agent_directory(path);
}

int is_agent_note(const char *path) {
    return is_a(AGENT_NOTE, key_of(path));
}

int is_startup_file(const char *path) {
    return is_a(STARTUP, key_of(path));
}

/* Its hooks and configuration. */
int is_git_setting(const char *path) {
    return strstr(path, "/.") &&
           one_of(lower(path),
                  "*/.git/hooks */.git/hooks/* */.git/config "
                  "*/.git/modules/*/hooks/* */.git/*config.worktree "
                  "*/.git/modules/*/config");
}

int is_git_data(const char *path) {
    const char *key = strstr(path, "/.") ? lower(path) : "";

    return one_of(key, "*/.git */.git/*") &&
           !one_of(key, "*.lock *_editmsg */.git/hooks */.git/hooks/* "
                        "*/.git/info/* */.git/description */.git/fetch_head "
                        "*/.git/gc.*");
}

/* The policy's sensitive_paths and safe_paths. An entry is a name or a glob,
 * and covers all beneath what it names. Letter case is ignored. */

/* Whether the entry is a run of whole words in the path. */
static int names_words(const char *entry, const char *path) {
    const char *p = *entry && *path ? strstr(path + 1, entry) : NULL;

    for (; p; p = strstr(p + 1, entry)) {
        int splits_word = isalnum(p[-1] & 0xff) && isalnum(*p & 0xff);

        if (!splits_word && !isalnum(p[strlen(entry)] & 0xff))
            return 1;
    }
    return 0;
}

static int covers(const char *given, const char *path, int as_words_too) {
    Mark mark = arena_mark();
    const char *entry = lower(starts_with(given, "./") ? given + 2 : given);
    const char *glob = clean_path(concat("/", replace(entry, "**/", "*"), ""));
    const char *spelling = lower(or_else(inside(path, place.workspace), path));
    int found;

    if (*entry == '~')
        spelling = concat("/", key_of(path), "");
    else if (*entry == '/' && !strstr(spelling, entry))
        spelling = lower(path);
    found = !fnmatch(concat("*", glob, "/*"), concat(spelling, "/", ""), 0) ||
            (as_words_too && names_words(entry, spelling));
    arena_release(mark);
    return found;
}

static int is_listed(Patterns *patterns, List entries, const char *path) {
    int as_words_too = entries.v == policy.sensitive_paths.v;
    unsigned long missing = entries.n ? ~pairs_in(path, "") : 0;
    int i;

    if (entries.v != patterns->source.v || entries.n != patterns->n) {
        patterns->source = entries;
        patterns->n = 0;
        for (i = 0; i < entries.n; i++)
            add_pattern(patterns, entries.v[i]);
    }

    work_done += entries.n / 4;
    for (i = 0; i < entries.n; i++)
        if (!(patterns->v[i].pairs & missing) &&
            covers(entries.v[i], path, as_words_too))
            return 1;
    return 0;
}

/* Secrets */

/* A backup of a secret is one. */
static const char *without_backup_ending(const char *key) {
    const char *name = base_name(key);

    if (*name && matches(name + 1, "*~"))
        return copy_n(key, strlen(key) - 1);
    if (*name && one_of(name + 1, "*.bak *.backup *.old *.orig *.save"))
        return copy_n(key, strrchr(key, '.') - key);
    return key;
}

/* With most endings, id_rsa is code about keys, and .env a text about it. */
static int is_about_secrets(const char *name) {
    if (starts_with(name, "id_") && strchr(name, '.'))
        return !one_of(name, "*.pem *.key *.p12 *.pfx *.ppk *.txt *.com *.org "
                             "*.net *.io");
    return one_of(name, "*.d.ts *.md *.test.*s *.schema *.schema.*");
}

static const char *text_of_key(const char *path) {
    return concat("\n", or_else(read_file(path, MAX_KEY_SIZE, DROP_NUL), ""),
                  "");
}

/* A public key or a certificate, under a name that private keys go by. */
static int is_public_half(const char *text) {
    return starts_with(text, "\n-----BEGIN ") && !strstr(text, "PRIVATE") &&
           (strstr(text, "PUBLIC KEY") || strstr(text, "CERTIFICATE"));
}

static Secrecy secrecy_by_name(const char *path, const char *name) {
    if (is_a(SECRET_NAME, name) && !is_about_secrets(name)) {
        if (is_directory(path) ||
            (one_of(name, "*.key *.pem") && is_public_half(text_of_key(path))))
            return NOT_SECRET;
        if (one_of(name, "*.js *.mjs *.cjs *.ts *.py *.rb *.php"))
            return OFTEN_SECRET;
        return SURELY_SECRET;
    }

    /* Code that only mentions a key does not begin a line with its header. */
    if (is_a(POSSIBLE_KEY, name) &&
        matches(text_of_key(path), "*\n-----BEGIN *PRIVATE KEY*"))
        return SURELY_SECRET;
    return NOT_SECRET;
}

int is_listed_as_sensitive(const char *path) {
    static Patterns sensitive;

    return is_listed(&sensitive, policy.sensitive_paths, path);
}

Secrecy secrecy_of(const char *path) {
    static Patterns safe;
    const char *key = without_backup_ending(key_of(path));
    const char *name = base_name(key);
    Secrecy secrecy;

    /* Undo keeps what was removed, and a refusal its whole command. */
    if (strstr(key, "-quarantine") && is_in_store(path, place.state) &&
        !one_of(path, "*-quarantine/running* *-quarantine/shims*"))
        return SURELY_SECRET;
    if (is_listed(&safe, policy.safe_paths, path))
        return NOT_SECRET;
    if (is_listed_as_sensitive(path))
        return SURELY_SECRET;

    secrecy =
        is_a(CREDENTIAL, key) ? SURELY_SECRET : secrecy_by_name(path, name);
    if (secrecy == NOT_SECRET && is_a(DOUBTFUL, key) &&
        !one_of(name, "*example* *sample*") && !is_directory(path))
        secrecy = OFTEN_SECRET;
    return secrecy == NOT_SECRET || is_a(PUBLIC_NAME, name) ? NOT_SECRET
                                                            : secrecy;
}

int is_sensitive(const char *path) {
    return secrecy_of(path) == SURELY_SECRET;
}

int is_credential_path(const char *path) {
    return is_a(CREDENTIAL, key_of(path));
}

int holds_credentials(const char *path) {
    if (is_in_workspace(path) || is_temporary(path))
        return 0;
    return inside(place.home, path) ||
           one_of(key_of(path), "~ ~/.config ~/.config/gh /home /users /etc");
}

int is_secret_name(const char *name) {
    const char *word = replace(lower(name), "-", "_");

    return one_of(word,
                  "*token* *secret* *passw* *passphrase* *credential* "
                  "*apikey* *_key *_key_* *_pass *_pwd *_pat database_url") &&
           !one_of(word, "*tokens *tokenizer* *_file *_path *_dir *_stdin "
                         "*public* *sort_key");
}

/* The program is a bare name: that of a script, not of its interpreter. */
int belongs_to(const char *path, const char *program) {
    const char *key = key_of(path);
    int i;

    for (i = 0; i < COUNT(owners); i++)
        if (one_of(program, owners[i].programs) && one_of(key, owners[i].paths))
            return 1;
    return 0;
}

/* What git tracks. Its index is described in gitformat-index(5). */

typedef struct {
    char *name; /* relative to the top of the repository */
    unsigned long seconds, nanoseconds, size;
} Tracked;

/* The index that was read last, sorted by name. */
static Tracked *tracked;
static long tracked_count;

static unsigned long big_endian(const char *bytes, int size) {
    unsigned long number = 0;

    while (size--)
        number = number << 8 | (unsigned char)*bytes++;
    return number;
}

static void forget_index(void) {
    while (tracked_count)
        free(tracked[--tracked_count].name);
}

/* Returns whether it makes sense with hashes of that size. NULs follow the
 * end, so that no entry can be read past them. */
static int parse_index(const char *p, const char *end, int hash_size) {
    int is_compressed = p[7] == 4;
    unsigned long count = big_endian(p + 8, 4);
    const char *name = "";

    forget_index();
    if (!starts_with(p, "DIRC") || count > (unsigned long)(end - p) / 40)
        return 0;
    tracked = keep(tracked, (count + 1) * sizeof *tracked);

    for (p += 12; count && p < end; count--) {
        const char *entry = p;
        unsigned long flags = big_endian(entry + 40 + hash_size, 2);
        Tracked *file = &tracked[tracked_count];

        p += 42 + hash_size + (flags & 0x4000 ? 2 : 0);
        if (is_compressed) {
            /* How much of the name before it to drop, in one byte or two. */
            size_t dropped = *p & 0x7f;

            if (*p++ & 0x80)
                dropped = (dropped + 1) * 128 + (unsigned char)*p++;
            if (dropped > strlen(name))
                return 0;
            name = concat(copy_n(name, strlen(name) - dropped), p, "");
            p += strlen(p) + 1;
        } else {
            name = p;
            p = entry + (p - entry + strlen(p) + 8) / 8 * 8; /* it is padded */
        }
        if (!*name || strlen(name) != (flags & 0xfff))
            return 0;

        file->name = keep_text(NULL, name);
        file->seconds = big_endian(entry + 8, 4);
        file->nanoseconds = big_endian(entry + 12, 4);
        file->size = big_endian(entry + 36, 4);
        tracked_count++;
    }

    /* An extension in lower case, as of a split or sparse index, means that
     * the entries are not all there is. */
    while (p + hash_size < end && isupper((unsigned char)*p) &&
           big_endian(p + 4, 4) < (unsigned long)(end - p))
        p += 8 + big_endian(p + 4, 4);
    return !count && p + hash_size == end;
}

static int read_index(const char *file, size_t size) {
    Mark mark = arena_mark();
    char *bytes = alloc(size + 128);
    int fd = open(file, O_RDONLY | O_NONBLOCK);
    int is_read = fd >= 0 && read(fd, bytes, size) == (ssize_t)size &&
                  (parse_index(bytes, bytes + size, 20) ||
                   parse_index(bytes, bytes + size, 32));

    if (fd >= 0)
        close(fd);
    arena_release(mark);
    return is_read;
}

/* Fills `tracked` for the repository with that top. Returns whether its index
 * could tell. It is read again only when it has changed. */
static int load_index(const char *top) {
    static struct stat last;
    static int was_read;
    const char *file = absolute(git_directory(top), "index");
    struct stat info;

    if (stat(file, &info) != 0) {
        forget_index();
        last.st_ino = 0;
        return errno == ENOENT;
    }
    if (info.st_ino != last.st_ino || info.st_dev != last.st_dev ||
        info.st_size != last.st_size || info.st_mtime != last.st_mtime ||
        info.st_mtim.tv_nsec != last.st_mtim.tv_nsec)
        was_read = S_ISREG(info.st_mode) && info.st_size <= MAX_INDEX_SIZE &&
                   read_index(file, info.st_size);
    last = info;
    return was_read;
}

/* The first file whose name does not sort before this one. */
static long first_tracked(const char *name) {
    long low = 0, high = tracked_count;

    while (low < high) {
        long middle = (low + high) / 2;

        if (strcmp(tracked[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The path itself or anything in it. It may be a glob, or what find prints. */
static int may_be_tracked(const char *path) {
    const char *top =
        find_upward(dir_name(up_to(path, GLOBS ANY_FILE)), ".git");
    const char *glob, *start;
    long i;

    if (!top || !load_index(top))
        return top != NULL;

    glob = replace(replace(inside(path, top), "/" ANY_FILE, "*"), STAR, "*");
    start = up_to(inside(path, top) + 1, GLOBS ANY_FILE);
    for (i = first_tracked(start);
         i < tracked_count && starts_with(tracked[i].name, start); i++)
        if (matches(concat("/", tracked[i].name, "/"), concat(glob, "/*", "")))
            return 1;
    return 0;
}

/* It has such a name on its way, and git tracks nothing there. A branch may be
 * called build too. */
int is_build_output(const char *path) {
    const char *dir = worktree_of(path);
    List names = split(dir ? inside(path, dir) : "", "/");

    while (names.n && !equal(*names.v, ".git")) {
        const char *name = shift(&names);

        dir = absolute(dir, name);
        if (is_a(BUILD_NAME, name) && !may_be_tracked(dir))
            return 1;
    }
    return 0;
}

/* Adds those under the root. Returns whether the index could tell. */
int list_tracked_secrets(const char *root, List *into) {
    const char *top = find_upward(root, ".git");
    long i;

    if (!top || !load_index(top))
        return !top;
    for (i = 0; i < tracked_count; i++) {
        Mark mark = arena_mark();
        const char *path = absolute(top, tracked[i].name);

        if (inside(path, root) && is_sensitive(path))
            push(into, path);
        else
            arena_release(mark);
    }
    return 1;
}

int is_as_git_recorded(const char *path) {
    const char *top = find_upward(dir_name(path), ".git");
    const Tracked *file;
    struct stat info;

    if (!top || !load_index(top) || lstat(path, &info) != 0 || !tracked_count)
        return 0;
    file = tracked + first_tracked(inside(path, top) + 1);
    return file < tracked + tracked_count &&
           equal(file->name, inside(path, top) + 1) &&
           file->seconds == (unsigned long)info.st_mtime &&
           file->nanoseconds == (unsigned long)info.st_mtim.tv_nsec &&
           file->size == (unsigned long)info.st_size;
}
