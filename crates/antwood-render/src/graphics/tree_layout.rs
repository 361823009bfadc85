//! Reingold and Tilford's tidy tree layout: each subtree is shifted toward its preceding siblings until their
//! contours meet. The implementation is iterative, so deep trees cannot overflow the stack.

/// A node, reduced to what the layout needs.
pub(super) struct LayoutNode {
    /// The indices of its children, in order. Each is greater than the node's own index.
    pub children: Vec<usize>,
    /// The node is centered between its first child and the child at this position in `children`.
    pub last_centered_child: usize,
    /// How far the node extends before and after its center.
    pub extent: (f64, f64),
}

/// The center of each node on the cross axis, with at least `spacing` between nodes. The root, which is the
/// first node, is at 0.
pub(super) fn compute_centers(nodes: &[LayoutNode], spacing: f64) -> Vec<f64> {
    // A subtree's contour is its minimum and maximum coordinate at each depth, starting at its root.
    let mut contours: Vec<Vec<(f64, f64)>> = vec![Vec::new(); nodes.len()];
    let mut centers = vec![0.0; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        let mut merged_contour: Vec<(f64, f64)> = Vec::new();
        for &child in &node.children {
            let contour = std::mem::take(&mut contours[child]);
            let min_shifts = merged_contour
                .iter()
                .zip(&contour)
                .map(|(&(_, merged_max), &(min, _))| merged_max + spacing - min);
            let shift = min_shifts.reduce(f64::max).unwrap_or(0.0);
            centers[child] = shift;
            for (depth, (min, max)) in contour.into_iter().enumerate() {
                match merged_contour.get_mut(depth) {
                    Some((_, merged_max)) => *merged_max = max + shift,
                    None => merged_contour.push((min + shift, max + shift)),
                }
            }
        }
        let midpoint = node.children.get(node.last_centered_child).map_or(0.0, |&child| centers[child] / 2.0);
        node.children.iter().for_each(|&child| centers[child] -= midpoint);
        let descendant_contour =
            merged_contour.into_iter().map(|(min, max)| (min - midpoint, max - midpoint));
        contours[index] =
            std::iter::once((-node.extent.0, node.extent.1)).chain(descendant_contour).collect();
    }
    // Each center is relative to its parent's up to here.
    for (index, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            centers[child] += centers[index];
        }
    }
    centers
}
