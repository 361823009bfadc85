//! A tree's structure and coefficients, with no per-row data, so that it is cheap to copy.
//!
//! A split's *id* never changes, unlike its *index* in `splits`. The root is node 0, and the split with id
//! `s` has the left child `2s + 1` and the right child `2s + 2`, so removing a split renumbers no node.
//!
//! A score is a linear combination of *bases*. Basis 0 is the intercept, and basis `index + 1` belongs to
//! `splits[index]`, whose coefficient is the score of its right child minus that of its left.

/// The left (`side` 0) or right (`side` 1) child of the split with `split_id`.
pub fn get_child_node(split_id: usize, side: usize) -> usize {
    2 * split_id + 1 + side
}

/// The id of the split above `node`, and the side that `node` is on. `None` for the root.
pub fn get_parent_split(node: usize) -> Option<(usize, usize)> {
    node.checked_sub(1).map(|index| (index / 2, index % 2))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Split<C> {
    pub id: usize,
    /// The node that it splits.
    pub node: usize,
    pub condition: C,
    /// The complexity penalty of `condition`, in nats.
    pub penalty: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CandidateTree<C> {
    /// Parents come before their children.
    pub splits: Vec<Split<C>>,
    output_count: usize,
    /// The intercepts, and then the coefficients by split id. Each has a value per output.
    coefficients: Vec<f64>,
}

impl<C: Clone> CandidateTree<C> {
    /// A single leaf with the scores `intercepts`, which can grow to `capacity` splits.
    pub fn new(intercepts: &[f64], capacity: usize) -> Self {
        let output_count = intercepts.len();
        let mut coefficients = vec![0.0; (capacity + 1) * output_count];
        coefficients[..output_count].copy_from_slice(intercepts);
        Self { splits: Vec::with_capacity(capacity), output_count, coefficients }
    }

    /// Copies `other`, reusing the allocations.
    pub fn copy_from(&mut self, other: &Self) {
        self.splits.clone_from(&other.splits);
        self.coefficients.clone_from(&other.coefficients);
    }

    /// The same tree, with each condition converted.
    pub fn map_conditions<D>(&self, convert: impl Fn(&C) -> D) -> CandidateTree<D> {
        let convert_split = |&Split { id, node, ref condition, penalty }: &Split<C>| Split {
            id,
            node,
            condition: convert(condition),
            penalty,
        };
        CandidateTree {
            splits: self.splits.iter().map(convert_split).collect(),
            output_count: self.output_count,
            coefficients: self.coefficients.clone(),
        }
    }

    /// The maximum number of splits.
    pub fn capacity(&self) -> usize {
        self.coefficients.len() / self.output_count - 1
    }

    /// The length of an array that is indexed by node.
    pub fn max_node_count(&self) -> usize {
        get_child_node(self.capacity(), 0)
    }

    pub fn split_count(&self) -> usize {
        self.splits.len()
    }

    pub fn basis_count(&self) -> usize {
        self.splits.len() + 1
    }

    /// The coefficient of `basis` for each output.
    pub fn get_coefficients(&self, basis: usize) -> &[f64] {
        &self.coefficients[self.get_coefficient_offset(basis)..][..self.output_count]
    }

    pub fn get_coefficients_mut(&mut self, basis: usize) -> &mut [f64] {
        let offset = self.get_coefficient_offset(basis);
        &mut self.coefficients[offset..][..self.output_count]
    }

    fn get_coefficient_offset(&self, basis: usize) -> usize {
        basis.checked_sub(1).map_or(0, |index| self.splits[index].id + 1) * self.output_count
    }

    /// The squared L2 norm of the coefficients, excluding the intercepts.
    pub fn compute_squared_norm(&self) -> f64 {
        let coefficients = (1..=self.splits.len()).flat_map(|basis| self.get_coefficients(basis));
        coefficients.map(|coefficient| coefficient * coefficient).sum()
    }

    /// Every node, parents first.
    pub fn iter_nodes(&self) -> impl Iterator<Item = usize> {
        let children = self.splits.iter().flat_map(|split| [0, 1].map(|side| get_child_node(split.id, side)));
        std::iter::once(0).chain(children)
    }

    pub fn is_leaf(&self, node: usize) -> bool {
        self.splits.iter().all(|split| split.node != node)
    }

    pub fn iter_leaves(&self) -> impl Iterator<Item = usize> {
        self.iter_nodes().filter(|&node| self.is_leaf(node))
    }

    /// The leaves of the subtree of `node`, which may be itself.
    pub fn list_leaves_below(&self, node: usize) -> Vec<usize> {
        let mut nodes = vec![node];
        for split in &self.splits {
            if nodes.contains(&split.node) {
                nodes.extend([0, 1].map(|side| get_child_node(split.id, side)));
            }
        }
        nodes.retain(|&node| self.is_leaf(node));
        nodes
    }

    /// By node, its index in a model, whose nodes are numbered by split index and not by id.
    pub fn map_model_nodes(&self) -> Vec<usize> {
        let mut model_nodes = vec![0; self.max_node_count()];
        for (index, split) in self.splits.iter().enumerate() {
            (0..2).for_each(|side| model_nodes[get_child_node(split.id, side)] = get_child_node(index, side));
        }
        model_nodes
    }

    pub fn find_split_index(&self, split_id: usize) -> Option<usize> {
        self.splits.iter().position(|split| split.id == split_id)
    }

    /// The splits on the path from `node` up to the root.
    pub fn iter_ancestors(&self, node: usize) -> impl Iterator<Item = &Split<C>> {
        let find_parent = |node| Some(&self.splits[self.find_split_index(get_parent_split(node)?.0)?]);
        std::iter::successors(find_parent(node), move |split| find_parent(split.node))
    }

    pub fn compute_depth(&self, node: usize) -> usize {
        self.iter_ancestors(node).count()
    }

    /// Adds a split of `node` with coefficients of 0, and returns its id.
    pub fn add_split(&mut self, node: usize, condition: C, penalty: f32) -> usize {
        let id = (0..).find(|&id| self.find_split_index(id).is_none()).unwrap_or_default();
        self.splits.push(Split { id, node, condition, penalty });
        self.get_coefficients_mut(self.splits.len()).fill(0.0);
        id
    }

    /// Like [`Self::add_split`], but the new split replaces `splits[index]`, which moves to its left child.
    pub fn insert_split_above(&mut self, index: usize, condition: C, penalty: f32) -> usize {
        let id = self.add_split(self.splits[index].node, condition, penalty);
        self.splits[index].node = get_child_node(id, 0);
        self.splits[index..].rotate_right(1);
        id
    }

    /// Removes `splits[index]`. The subtrees on its `kept_sides` move up to its node, and the others are
    /// removed.
    pub fn remove_split(&mut self, mut index: usize, kept_sides: [bool; 2]) {
        let removed = self.splits.remove(index);
        while let Some(split) = self.splits.get(index) {
            match get_parent_split(split.node) {
                Some((parent_id, side)) if parent_id == removed.id && kept_sides[side] => {
                    self.splits[index].node = removed.node;
                }
                Some((parent_id, _)) if self.find_split_index(parent_id).is_none() => {
                    self.splits.remove(index);
                    continue;
                }
                _ => {}
            }
            index += 1;
        }
    }

    /// Swaps the subtrees of `splits[index]` and negates its coefficients, to match an inverted condition.
    pub fn swap_children(&mut self, index: usize) {
        let swapped_id = self.splits[index].id;
        for split in &mut self.splits {
            if let Some((parent_id, side)) = get_parent_split(split.node)
                && parent_id == swapped_id
            {
                split.node = get_child_node(parent_id, 1 - side);
            }
        }
        self.get_coefficients_mut(index + 1).iter_mut().for_each(|coefficient| *coefficient = -*coefficient);
    }
}
