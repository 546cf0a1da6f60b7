// Vertices count from 0.
struct Graph {
    Int vertices = 0;
    std::vector<std::pair<Int, Int>> edges;
    Ints weights;
};

inline Int read_vertex(Int vertices, Int base) {
    Num vertex = Num(read_number()) - base;
    require(0 <= vertex && vertex < vertices, "a vertex that exists");
    return Int(vertex.value);
}

inline Graph read_edges(Int vertices, Int edges, Int base, bool weighted) {
    Graph graph;
    for (graph.vertices = vertices; edges--; end_line()) {
        Int from = read_vertex(vertices, base);
        graph.edges.emplace_back(from, read_vertex(vertices, base));
        if (weighted) graph.weights.push_back(read_number());
    }
    return graph;
}

inline Graph read_parents(Int vertices, Int base) {
    Graph graph;
    graph.vertices = vertices;
    for (Int child = 1; child < vertices; ++child) graph.edges.emplace_back(read_vertex(vertices, base), child);
    return graph;
}

inline Int components(const Graph &graph) {
    Ints leader(graph.vertices);
    std::iota(leader.begin(), leader.end(), 0);
    auto find = [&](Int vertex) {
        while (leader[vertex] != vertex) vertex = leader[vertex] = leader[leader[vertex]];
        return vertex;
    };
    Int count = graph.vertices;
    for (auto edge : graph.edges) {
        Int from = find(edge.first), to = find(edge.second);
        count -= from != to;
        leader[from] = to;
    }
    return count;
}

inline bool forest(const Graph &graph) { return components(graph) + Int(graph.edges.size()) == graph.vertices; }
inline bool tree(const Graph &graph) { return components(graph) == 1 && forest(graph); }

inline bool loopless(const Graph &graph) {
    for (auto edge : graph.edges)
        if (edge.first == edge.second) return false;
    return true;
}

inline bool smaller_first(const Graph &graph) {
    for (auto edge : graph.edges)
        if (edge.first > edge.second) return false;
    return true;
}

inline bool parents_first(const Graph &graph) {
    for (auto edge : graph.edges)
        if (edge.first >= edge.second) return false;
    return true;
}

inline bool no_repeats(Graph graph, bool directed) {
    for (auto &edge : graph.edges)
        if (!directed && edge.first > edge.second) std::swap(edge.first, edge.second);
    return distinct(graph.edges);
}

inline bool no_directed_cycle(const Graph &graph) {
    std::vector<Ints> onward(graph.vertices);
    Ints waiting(graph.vertices), free;
    for (auto edge : graph.edges) onward[edge.first].push_back(edge.second), ++waiting[edge.second];
    for (Int vertex = 0; vertex < graph.vertices; ++vertex)
        if (!waiting[vertex]) free.push_back(vertex);
    for (size_t done = 0; done < free.size(); ++done)
        for (Int next : onward[free[done]])
            if (!--waiting[next]) free.push_back(next);
    return Int(free.size()) == graph.vertices;
}

inline bool all_reached(const Graph &graph, Num start) {
    if (!(0 <= start && start < graph.vertices)) return false;
    std::vector<Ints> onward(graph.vertices);
    for (auto edge : graph.edges) onward[edge.first].push_back(edge.second);
    Ints reached(1, Int(start.value)), seen(graph.vertices);
    seen[reached[0]] = 1;
    for (size_t done = 0; done < reached.size(); ++done)
        for (Int next : onward[reached[done]])
            if (!seen[next]++) reached.push_back(next);
    return Int(reached.size()) == graph.vertices;
}

inline Ints degrees(const Graph &graph) {
    Ints degree(graph.vertices + 1);
    for (auto edge : graph.edges) ++degree[edge.first], ++degree[edge.second];
    return degree;
}

inline Int highest_degree(const Graph &graph) {
    Ints degree = degrees(graph);
    return *std::max_element(degree.begin(), degree.end());
}

inline bool star(const Graph &graph) { return tree(graph) && highest_degree(graph) == Int(graph.edges.size()); }

// A path or a cycle, and if it is directed, one that can be walked.
inline bool chain(const Graph &graph, bool directed) {
    Ints starts, ends;
    for (auto edge : graph.edges) starts.push_back(edge.first), ends.push_back(edge.second);
    return components(graph) == 1 && highest_degree(graph) <= 2 && (!directed || (distinct(starts) && distinct(ends)));
}

inline bool caterpillar(const Graph &graph) {
    Ints degree = degrees(graph);
    Graph spine;
    spine.vertices = graph.vertices;
    for (auto edge : graph.edges)
        if (degree[edge.first] > 1 && degree[edge.second] > 1) spine.edges.push_back(edge);
    return highest_degree(spine) <= 2;
}

// Each vertex's distance from `start`, or from the first vertex of its component. Directions are ignored.
inline Ints depths(const Graph &graph, Int start) {
    std::vector<Ints> neighbours(graph.vertices);
    for (auto edge : graph.edges) neighbours[edge.first].push_back(edge.second), neighbours[edge.second].push_back(edge.first);
    Ints depth(graph.vertices, -1);
    for (Int step = 0; step < graph.vertices; ++step) {
        Ints queue(1, (start + step) % graph.vertices);
        if (depth[queue[0]] >= 0) continue;
        depth[queue[0]] = 0;
        for (size_t done = 0; done < queue.size(); ++done)
            for (Int next : neighbours[queue[done]])
                if (depth[next] < 0) depth[next] = depth[queue[done]] + 1, queue.push_back(next);
    }
    return depth;
}

inline bool bipartite(const Graph &graph) {
    Ints depth = depths(graph, 0);
    for (auto edge : graph.edges)
        if (depth[edge.first] == depth[edge.second]) return false;
    return true;
}

inline Num most_children(const Graph &graph, Num root) {
    Ints depth = depths(graph, Int(root.value)), children(graph.vertices);
    for (auto edge : graph.edges) ++children[depth[edge.first] < depth[edge.second] ? edge.first : edge.second];
    return *std::max_element(children.begin(), children.end());
}
