//! Topological sorting by iterative depth-first search.

/// Orders `0..item_count` so that each item follows its dependencies. The error is a cycle, whose last item
/// repeats its first.
pub fn sort_topologically<I: Iterator<Item = usize>>(
    item_count: usize,
    iter_dependencies: impl Fn(usize) -> I,
) -> Result<Vec<usize>, Vec<usize>> {
    let (mut is_discovered, mut is_finished) = (vec![false; item_count], vec![false; item_count]);
    let (mut order, mut stack) = (Vec::with_capacity(item_count), Vec::new());
    for root in 0..item_count {
        if !std::mem::replace(&mut is_discovered[root], true) {
            stack.push((root, iter_dependencies(root)));
        }
        while let Some((item, dependencies)) = stack.last_mut() {
            match dependencies.find(|&dependency| !is_finished[dependency]) {
                Some(dependency) if is_discovered[dependency] => {
                    let cycle = stack.iter().map(|&(item, _)| item).skip_while(|&item| item != dependency);
                    return Err(cycle.chain([dependency]).collect());
                }
                Some(dependency) => {
                    is_discovered[dependency] = true;
                    stack.push((dependency, iter_dependencies(dependency)));
                }
                None => {
                    is_finished[*item] = true;
                    order.push(*item);
                    stack.pop();
                }
            }
        }
    }
    Ok(order)
}
