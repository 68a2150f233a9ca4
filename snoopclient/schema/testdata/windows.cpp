// Microsoft's ABI keeps tail padding, starts a new word for a bit field of another size, and has its own place for virtual bases.
struct Shared { virtual void act() {} char shared; };
struct After { int after; };
struct Left : virtual Shared { char left; };
struct Right : virtual Shared { char right; };
struct Diamond : Left, Right, virtual After {
    int own;
    char narrow : 2;
    int wide : 2;
} diamond;
