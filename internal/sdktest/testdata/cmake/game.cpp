#include <physbed.h>

int main(int, char** argv) {
    physbed::Stream stream({argv[1]});
    for (int step = 0; step < 60; step++) {
        stream.frame(1.0 / 60, [&](physbed::Frame& frame) {
            frame.body(1, {{0, 5 - 0.1 * step, 0}}, [](physbed::Body& body) { body.name = "ball"; });
        });
    }
}
