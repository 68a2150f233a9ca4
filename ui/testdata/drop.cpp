// Drops URIs on a window, as a file manager does through XDND: drop WINDOW URI...
#include <X11/Xlib.h>

#include <cstdlib>
#include <string>

int main(int count, char** arguments) {
    Display* display = XOpenDisplay(nullptr);
    if (!display || count < 3) return 2;
    std::string list;
    for (int i = 2; i < count; i++) list += std::string(arguments[i]) + "\r\n";
    const Window target = std::strtoul(arguments[1], nullptr, 10);
    const Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
    const auto tell = [&](const char* what, long second, long third, long fifth) {
        XEvent event{};
        event.xclient = {ClientMessage, 0, True, display, target, atom(what), 32, {}};
        long* data = event.xclient.data.l;
        data[0] = long(source), data[1] = second, data[2] = third, data[4] = fifth;
        XSendEvent(display, target, False, NoEventMask, &event);
    };

    const long version = 5;
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    tell("XdndEnter", version << 24, long(atom("text/uri-list")), 0);
    tell("XdndPosition", 0, 600 << 16 | 300, long(atom("XdndActionCopy")));
    for (;;) {
        XEvent event;
        XNextEvent(display, &event);
        if (event.type == SelectionRequest) {
            const XSelectionRequestEvent asked = event.xselectionrequest;
            XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                            reinterpret_cast<const unsigned char*>(list.data()), int(list.size()));
            event.xselection = {SelectionNotify, 0, True, display, asked.requestor, asked.selection, asked.target, asked.property, asked.time};
            XSendEvent(display, asked.requestor, False, NoEventMask, &event);
        } else if (event.type == ClientMessage && event.xclient.message_type == atom("XdndStatus")) {
            tell("XdndDrop", 0, CurrentTime, 0);
        } else if (event.type == ClientMessage && event.xclient.message_type == atom("XdndFinished")) {
            return 0;
        }
    }
}
