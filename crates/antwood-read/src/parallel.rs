//! Order-preserving parallel maps over a bounded number of batches, on the current rayon pool. A single
//! batch starts no thread.

use std::iter;

use antwood_core::Result;
use rayon::prelude::*;

/// Enough batches to keep the threads busy, and few enough to hold in memory.
fn compute_group_size() -> usize {
    match rayon::current_num_threads() {
        1 => 1,
        thread_count => (4 * thread_count).min(64),
    }
}

/// Splits `batches` into groups to process in parallel.
pub(crate) fn group_batches<T>(batches: impl Iterator<Item = T>) -> impl Iterator<Item = Vec<T>> {
    let mut batches = batches.fuse().peekable();
    iter::from_fn(move || {
        let first = batches.next()?;
        let other_count = if batches.peek().is_some() { compute_group_size() - 1 } else { 0 };
        Some(iter::once(first).chain(batches.by_ref().take(other_count)).collect())
    })
}

/// Applies `map_item` to each of `items` in parallel, and returns the results in order.
pub(crate) fn map_parallel_ordered<T: Send, U: Send>(
    items: Vec<T>,
    map_item: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    if items.len() == 1 {
        return items.into_iter().map(map_item).collect();
    }
    items.into_par_iter().map(&map_item).collect()
}

/// Like [`map_parallel_ordered`], for `items` that are slow to fetch. Fetching overlaps with mapping.
pub(crate) fn map_parallel_stream<T: Send, U: Send>(
    items: impl Iterator<Item = Result<T>> + Send,
    map_item: impl Fn(T) -> Result<U> + Send + Sync,
) -> impl Iterator<Item = Result<U>> + Send {
    let mut items = items.fuse().peekable();
    let map_next_group = move || {
        let first = items.next()?;
        if items.peek().is_none() || compute_group_size() == 1 {
            return Some(vec![(0, first.and_then(&map_item))]);
        }
        let group = iter::once(first).chain(items.by_ref()).take(compute_group_size()).enumerate();
        let mut results: Vec<_> =
            group.par_bridge().map(|(index, item)| (index, item.and_then(&map_item))).collect();
        results.sort_by_key(|&(index, _)| index);
        Some(results)
    };
    iter::from_fn(map_next_group).flatten().map(|(_, result)| result)
}
