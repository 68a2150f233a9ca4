// The generated code comes before this. `zoo save FILE` writes a zoo, `zoo load FILE`
// prints one, and `zoo forge FILE` loads many changed copies that have good checksums.
#include <cstdio>
#include <fstream>
#include <random>

static std::unique_ptr<Zoo> makeZoo() {
    auto zoo = std::make_unique<Zoo>();
    auto cat = std::make_shared<Cat>();
    auto fish = std::make_shared<Fish>(30);
    cat->name = "a cat whose name is too long to be short";
    cat->tag = 5, cat->legs = 4, cat->lives = 9, cat->diet = Diet::meat;
    OLD(cat->removed = std::make_unique<Point>();)
    fish->name = "fish";
    cat->friendOf = fish.get(), fish->friendOf = cat.get();
    zoo->animals = {cat, fish, nullptr, cat};
    zoo->tagged = cat;
    zoo->notes = {{cat.get(), "fed"}, {fish.get(), "wet"}};
    zoo->points.resize(3);
    zoo->points[2].x = 1.5, zoo->points[2].y = 2.5;
    zoo->paths = {{7, zoo->points}, {8, {}}};
    zoo->keepers = {"ann", "bo"};
    zoo->visits = {3, -1, 4};
    zoo->favourite = &zoo->points[2];
    zoo->entrance = &zoo->gate;
    zoo->marked = reinterpret_cast<Point*>(reinterpret_cast<std::uintptr_t>(&zoo->paths[7][1]) | 0xA500000000000002);
    zoo->motto = "be kind";
    zoo->grid[1][1] = 11;
    zoo->owner = "cy";
    zoo->tree.branches = {{1, {{2, {}}}}};
    zoo->secret->code = 1234;
    zoo->samples = new Point[zoo->sampleCount = 2];
    zoo->samples[1].y = 8;
    return zoo;
}

static void print(const Zoo& zoo) {
    const auto* cat = dynamic_cast<const Cat*>(zoo.animals.at(0).get());
    const auto* fish = dynamic_cast<const Fish*>(zoo.animals.at(1).get());
    std::printf("%s: %d %d %d %d\n", cat->name.c_str(), cat->tag, cat->legs, int(cat->lives), cat->diet == Diet::meat);
    std::printf("cycle %d, shared %ld %d, depth %d\n", cat->friendOf == fish && fish->friendOf == cat, zoo.tagged.use_count(), zoo.tagged.get() == cat, fish->depth);
    std::printf("%s %s %d %s %s\n", zoo.notes.at(zoo.animals[1].get()).c_str(), zoo.keepers.rbegin()->c_str(), int(*++zoo.visits.begin()), zoo.motto, zoo.owner->c_str());
    const bool marked = reinterpret_cast<std::uintptr_t>(zoo.marked) == (reinterpret_cast<std::uintptr_t>(&zoo.paths.at(7)[1]) | 0xA500000000000002);
    std::printf("inside %d %d %d %d\n", zoo.favourite == &zoo.points[2], zoo.entrance == &zoo.gate, marked, zoo.self == &zoo);
    std::printf("%g %g %g %d %d %d %d\n", double(zoo.favourite->x), double(zoo.paths.at(7)[2].y), double(zoo.samples[zoo.sampleCount - 1].y), zoo.grid[1][1],
                zoo.tree.branches[0].branches[0].value, zoo.secret->code, zoo.restored);
    NEW(std::printf("new %d %g\n", zoo.added, zoo.favourite->z);)
}

static void forge(const std::string& bytes) {
    physbed::objects::FileHeader header;
    std::memcpy(&header, bytes.data(), sizeof header);
    const std::size_t rowsAt = sizeof header + header.layoutSize + header.schemaSize;
    std::mt19937 random(1);
    int refused = 0;
    for (int i = 0; i < 300; i++) {
        std::string forged = bytes;
        for (int changes = 0; changes < 3; changes++) {
            char& inLayout = forged[sizeof header + random() % header.layoutSize];
            if (i % 3 != 0) forged[rowsAt + random() % (bytes.size() - rowsAt) / 8 * 8] = char(random() % 16 * 16 + random() % 2);
            else if (std::isdigit(inLayout)) inLayout = char('0' + random() % 10);
        }
        header.checksum = physbed::objects::checksumOf(forged);
        std::memcpy(forged.data(), &header, sizeof header);
        refused += !physbed::unserialize<Zoo>(forged);
    }
    std::printf("some refused: %d\n", refused > 10 && refused < 290);
}

int main(int, char** argv) {
    if (std::string(argv[1]) == "save") {
        const auto zoo = makeZoo();
        const auto copy = physbed::clone(*zoo);
        std::printf("%s%s|", copy.error.c_str(), copy ? physbed::compare(*zoo, *copy.value).c_str() : "");
        copy.value->animals[3] = copy.value->animals[1];
        std::printf("%s\n", physbed::compare(*zoo, *copy.value).c_str());
        std::ofstream(argv[2], std::ios::binary) << physbed::serialize(*zoo).value;
        return 0;
    }
    std::ifstream file(argv[2], std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    const auto zoo = physbed::unserialize<Zoo>(bytes);
    if (!zoo) std::puts(zoo.error.c_str());
    else if (std::string(argv[1]) == "load") print(*zoo.value);
    else forge(bytes);
}
