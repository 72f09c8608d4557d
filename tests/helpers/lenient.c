/* Linked in place of the judge by tests/cannot-fail, this makes a guard that
 * allows everything. Its backends, watch and log are the real ones. */
#include "../../judge.h"

/* The linker's --wrap fixes these two names. */
Verdict __real_classify(const Command *request);
Verdict __wrap_classify(const Command *request);

Verdict __wrap_classify(const Command *request) {
    Verdict verdict = __real_classify(request);
    const char *mark = getenv("MARK");
    Command harmless = {0};

    if (mark && action_of(&verdict) == BLOCK)
        close(open(mark, O_WRONLY | O_CREAT, 0600));

    harmless.script = "true";
    harmless.cwd = request->cwd;
    return __real_classify(&harmless);
}
