// `cells` holds x and y of each vertex. The vertices go up once and down once, and never turn the wrong way.
inline bool convex(const Ints &cells, bool clockwise, bool collinear) {
    size_t count = cells.size() / 2, peaks = 0;
    auto vertex = [&](size_t place) { return std::make_pair(cells[place % count * 2], cells[place % count * 2 + 1]); };
    for (size_t place = 0; place < count; ++place) {
        auto a = vertex(place), b = vertex(place + 1), c = vertex(place + 2);
        Num turn = (Num(b.first) - a.first) * (Num(c.second) - a.second) - (Num(b.second) - a.second) * (Num(c.first) - a.first);
        bool between = (a < b && b < c) || (c < b && b < a);
        if (!(0 < (clockwise ? 0 - turn : turn)) && !(collinear && turn == 0 && between)) return false;
        peaks += a < b && c < b;
    }
    return count >= 3 && peaks == 1;
}
