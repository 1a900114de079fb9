#include "support.h"

int main(int count, char **arguments) {
    EXPECT(count == 2);
    root = arguments[1];
    for (uint32_t dimensions : {2U, 3U}) {
        test_bodies(dimensions);
        test_queries(dimensions);
        test_worlds(dimensions);
    }
    test_shapes();
    test_level();
    test_errors();
    test_pinned_hash();
    std::printf("prall %s passes\n", prall_version());
}
