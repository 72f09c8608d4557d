/* grants NAME: stores fifty grants, and between them stores and revokes others.
 * Several at once must lose none. */
#include "../../policy.h"

int main(int argc, char **argv) {
    int i;

    locate(current_directory(), NULL);
    for (i = 0; i < 50 && argc > 1; i++) {
        const char *kept = format("kept %s %d", argv[1], i);
        const char *revoked = format("revoked %s %d", argv[1], i);

        must(store_grants(place.repository, list_of(kept, revoked, END)) == 0 &&
                 drop_records(STORE_GRANTS, field("grant", revoked),
                              field("repository", NULL)) == 1,
             "change", "the store");
    }
    return 0;
}
