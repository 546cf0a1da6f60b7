// A sliding puzzle in reading order. 0 is the blank.
struct Board {
    int rows = 0, columns = 0;
    Ints tiles;
};

inline Board make_board(Int rows, Int columns, const Ints &tiles) {
    require(rows > 0 && columns > 0 && Int(tiles.size()) == rows * columns, "a board of the stated size");
    require(is_permutation_from(tiles, 0), "the blank and each tile once");
    Board board;
    board.rows = int(rows), board.columns = int(columns), board.tiles = tiles;
    return board;
}

// `labels` has the blank's spelling and then each tile's.
inline Board read_spelt(Int rows, Int columns, const std::vector<std::string> &labels) {
    std::string word = read_word();
    Ints tiles;
    for (size_t place = 0; place < word.size(); place += labels[tiles.back()].size()) {
        auto is_here = [&](const std::string &label) { return word.compare(place, label.size(), label) == 0; };
        tiles.push_back(std::find_if(labels.begin(), labels.end(), is_here) - labels.begin());
        require(tiles.back() < Int(labels.size()), "only the tiles and the blank");
    }
    return make_board(rows, columns, tiles);
}

inline Ints in_order(const Board &board) {
    Ints tiles(board.tiles.size());
    std::iota(tiles.begin(), tiles.end() - 1, 1);
    return tiles;
}

// A board on its way to a goal. Each cell holds the cell that its tile is bound for.
class Journey {
    int rows, columns, blank = 0, blank_home = 0;
    std::vector<int> bound;

    int apart(int a, int b) const { return std::abs(a / columns - b / columns) + std::abs(a % columns - b % columns); }

    // The cell beside `cell`, or -1.
    int beside(int cell, int way) const {
        int row = cell / columns + (way == 0) - (way == 1), column = cell % columns + (way == 2) - (way == 3);
        return row < 0 || row >= rows || column < 0 || column >= columns ? -1 : row * columns + column;
    }

    // Of the tiles that belong in a line, all but a rising run must leave it and come back.
    int detours(int line, bool is_row) const {
        int ends[16], run = 0, belonging = 0;
        for (int step = 0; step < (is_row ? columns : rows); ++step) {
            int home = bound[is_row ? line * columns + step : step * columns + line];
            if (home == blank_home || (is_row ? home / columns : home % columns) != line) continue;
            int *end = std::lower_bound(ends, ends + run, home);
            run += end == ends + run, *end = home, ++belonging;
        }
        return 2 * (belonging - run);
    }

    bool search(int moves_left, int estimate, int came_from) {
        if (estimate == 0) return true;
        for (int way = 0, here = blank; way < 4; ++way) {
            int next = beside(here, way);
            if (next < 0 || next == came_from) continue;
            // Only the line that the tile belongs in, across its move, can change.
            int home = bound[next], line = way < 2 ? home / columns : home % columns;
            int after = estimate + apart(here, home) - apart(next, home) - detours(line, way < 2);
            std::swap(bound[here], bound[blank = next]);
            after += detours(line, way < 2);
            bool found = after < moves_left && search(moves_left - 1, after, here);
            std::swap(bound[next], bound[blank = here]);
            if (found) return true;
        }
        return false;
    }

    bool within(Int moves) {
        int estimate = 0;
        for (int cell = 0; cell < rows * columns; ++cell) estimate += cell == blank ? 0 : apart(cell, bound[cell]);
        for (int row = 0; row < rows; ++row) estimate += detours(row, true);
        for (int column = 0; column < columns; ++column) estimate += detours(column, false);
        for (int allowed = estimate; allowed <= moves; allowed += 2)
            if (search(allowed, estimate, -1)) return true;
        return false;
    }

    struct Map {
        std::unordered_map<Int, int> moves;
        int farthest = 0;
    };

    // Every board of up to ten cells that can reach this goal, packed four bits to a cell.
    const Map &map() const {
        static std::map<std::array<int, 3>, Map> maps;
        Map &map = maps[{{rows, columns, blank_home}}];
        if (!map.moves.empty()) return map;
        Int solved = 0;
        for (int cell = 0; cell < rows * columns; ++cell) solved |= Int(cell) << 4 * cell;
        std::vector<std::pair<Int, int>> queue = {{solved, blank_home}};
        map.moves[solved] = 0;
        for (size_t done = 0; done < queue.size(); ++done) {
            Int packed = queue[done].first;
            map.farthest = map.moves[packed];
            for (int way = 0, here = queue[done].second; way < 4; ++way) {
                int next = beside(here, way);
                if (next < 0) continue;
                Int change = (packed >> 4 * next & 15) ^ blank_home;
                Int moved = packed ^ change << 4 * next ^ change << 4 * here;
                if (map.moves.emplace(moved, map.farthest + 1).second) queue.emplace_back(moved, next);
            }
        }
        return map;
    }

public:
    Journey(const Board &board, const Ints &goal) : rows(board.rows), columns(board.columns) {
        std::vector<int> home(goal.size());
        for (size_t cell = 0; cell < goal.size(); ++cell) home[goal[cell]] = int(cell);
        for (Int tile : board.tiles) bound.push_back(home[tile]);
        blank_home = home[0];
        while (bound[blank] != blank_home) ++blank;
    }

    bool solvable() const {
        std::vector<int> order = bound;
        if (rows == 1 || columns == 1) {
            order.erase(order.begin() + blank);
            return std::is_sorted(order.begin(), order.end());
        }
        // Each move is one exchange, and one step of the blank.
        int exchanges = 0;
        for (int cell = 0; cell < rows * columns; ++cell)
            for (; order[cell] != cell; ++exchanges) std::swap(order[cell], order[order[cell]]);
        return (exchanges + apart(blank, blank_home)) % 2 == 0;
    }

    // With `farthest`, the distance must also be the greatest that is allowed and possible.
    bool takes(Num lo, Num hi, bool farthest) {
        if (!solvable() || !(lo <= hi)) return false;
        if (farthest) lo = most(lo, least(hi, map().farthest));
        Int packed = 0, moves = apart(blank, blank_home);
        if (rows > 1 && columns > 1) {
            // No board of 16 cells is a thousand moves from its goal.
            if (rows * columns > 9 && !farthest)
                return lo < 1000 && !within(Int(lo.value) - 1) && (1000 < hi || within(Int(hi.value)));
            for (int cell = 0; cell < rows * columns; ++cell) packed |= Int(bound[cell]) << 4 * cell;
            moves = map().moves.at(packed);
        }
        return lo <= moves && moves <= hi;
    }
};
