#include <prall.h>
#include <stdio.h>
#include <stdlib.h>

static void check(PrallStatus status) {
    if (status != PRALL_OK) {
        fprintf(stderr, "%s\n", prall_error_message());
        exit(1);
    }
}

int main(void) {
    PrallWorld *world;
    PrallShape *wedge, *round;
    const PrallVector corners[] = {{0, 0, 0}, {10, 0, 0}, {10, 2, 0}};
    check(prall_world_new(2, &world));
    check(prall_contour(corners, 3, true, &wedge));
    check(prall_ball(0.05, &round));
    check(prall_add(world, prall_body(PRALL_FIXED, wedge), NULL));

    PrallBodyId ball;
    PrallBody body = prall_body(PRALL_DYNAMIC, round);
    body.position = (PrallVector){8, 0.5, 0};
    body.velocity = (PrallVector){-1000, 3, 0};
    check(prall_add(world, body, &ball));

    PrallReport report;
    check(prall_step(world, 1.0 / 60, &report));
    for (size_t i = 0; i < report.event_count; i++)
        printf("%g at %g, %g\n", report.events[i].time, report.events[i].point.x, report.events[i].point.y);

    PrallState state;
    check(prall_state(world, ball, &state));
    printf("%g, %g\n", state.position.x, state.position.y);
    prall_shape_free(wedge);
    prall_shape_free(round);
    check(prall_world_free(world));
}
