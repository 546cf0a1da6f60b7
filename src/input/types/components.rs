//! A union-find structure over the vertices of a graph.

/// The vertices that edges have joined so far.
pub(super) struct Components {
    /// A vertex's parent, or for a root the negated size of its component.
    links: Vec<i32>,
    pub count: usize,
}

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self {
            links: vec![-1; vertices],
            count: vertices,
        }
    }

    pub fn root(&mut self, mut vertex: usize) -> usize {
        while let Ok(parent) = usize::try_from(self.links[vertex]) {
            if self.links[parent] >= 0 {
                self.links[vertex] = self.links[parent];
            }
            vertex = parent;
        }
        vertex
    }

    /// Joins the ends of an edge, and returns whether they were apart.
    pub fn join(&mut self, [from, to]: [u32; 2]) -> bool {
        let mut large = self.root(from as usize);
        let mut small = self.root(to as usize);
        if large == small {
            return false;
        }
        if self.links[large] > self.links[small] {
            std::mem::swap(&mut large, &mut small);
        }
        self.links[large] += self.links[small];
        self.links[small] = large as i32;
        self.count -= 1;
        true
    }
}
