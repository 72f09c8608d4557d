# For GNU and BSD make. A bare `cc -o aq *.c` works too.
CFLAGS ?= -O2
PREFIX ?= /usr/local
MANDIR ?= $(PREFIX)/share/man
WARNINGS = -std=c89 -pedantic -Wall -Wextra
SMALL = -Os -fno-asynchronous-unwind-tables -fno-pie -Wl,--gc-sections,-z,noseparate-code

SOURCES != echo *.c
HEADERS != echo *.h
# GNU make 3.81, which macOS has, does not know != and takes these.
SOURCES ?= $(wildcard *.c)
HEADERS ?= $(wildcard *.h)
OBJECTS = $(SOURCES:.c=.o)
INSTALLED = $(DESTDIR)$(PREFIX)/bin
PAGES = $(DESTDIR)$(MANDIR)

all: agent-quarantine
	@ln -sf agent-quarantine aq

agent-quarantine: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(OBJECTS)

$(OBJECTS): $(HEADERS)

.c.o:
	$(CC) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -c $<

# With musl where it is installed, unless CC names another compiler.
static:
	cc='$(CC)'; if [ "$$cc" = cc ] && command -v musl-gcc >/dev/null; then cc=musl-gcc; fi; \
	$$cc $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(SMALL) $(LDFLAGS) -static -s -o agent-quarantine $(SOURCES)
	ln -sf agent-quarantine aq

RUN_TESTS = DRIVER_CC='$(CC) $(CFLAGS) $(LDFLAGS)' sh tests/run
SLOW_SUITES = load interruptions store

test: all
	$(RUN_TESTS)

# Sessions under load, held calls among signals, and a full undo store.
test-slow: all
	JOBS=2 $(RUN_TESTS) $(SLOW_SUITES)

# Every supported compiler and system, and the tests under sanitizers.
test-builds: all
	JOBS=2 sh tests/run builds

# Python's own tests of signals, processes and files must end the same under the guard.
test-python: all
	JOBS=2 sh tests/run python

# The tests must fail against a guard that crashes, and one that allows everything.
test-tests: all
	sh tests/cannot-fail

# The judge against real shells and real programs.
oracles: all
	sh tests/oracle-shells 600
	sh tests/oracle-programs 600

# No file may call a later one.
layers: all
	sh tests/layers

bench: static
	sh tests/bench

# Every reader of outside text, with libFuzzer.
fuzz:
	sh tests/fuzz

# The real agents against a mock model. It needs a driver that is not part of the source.
test-agents: all
	JOBS=1 sh tests/run real-agents real-hooks

# Installs the binary that is there, so that `make static install` keeps it static.
install:
	test -f agent-quarantine || $(MAKE) all
	mkdir -p "$(INSTALLED)" "$(PAGES)/man1" "$(PAGES)/man5" "$(PAGES)/man7"
	install -m 755 agent-quarantine "$(INSTALLED)"
	ln -sf agent-quarantine "$(INSTALLED)/aq"
	for n in 1 5 7; do install -m 644 man/*.$$n "$(PAGES)/man$$n" || exit; done
	ln -sf agent-quarantine.1 "$(PAGES)/man1/aq.1"

uninstall:
	rm -f "$(INSTALLED)/agent-quarantine" "$(INSTALLED)/aq" "$(PAGES)/man1/aq.1"
	for page in man/*; do rm -f "$(PAGES)/man$${page##*.}/$${page#man/}"; done

dist:
	name=agent-quarantine-$$(sed -n 's/^#define VERSION "\(.*\)"/\1/p' *.h); \
	mkdir "$$name" && cp -RP *.c *.h Makefile README.md LICENSE-* man tests "$$name" && \
	rm -rf "$$name/tests/out" && tar -czf "$$name.tar.gz" "$$name" && rm -r "$$name"

clean:
	rm -rf agent-quarantine aq *.o agent-quarantine-*.tar.gz tests/out

.PHONY: all static test test-slow test-builds test-python test-tests oracles layers bench fuzz \
	test-agents install uninstall dist clean
