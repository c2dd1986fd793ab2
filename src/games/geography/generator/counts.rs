//! How many graphs there are, by Burnside's lemma: the generator sizes its tables with this.

use super::small::first_pair;

/// The number of graphs on this many vertices, up to isomorphism, for each number of edges.
pub(crate) fn graphs_by_edges(vertices: usize) -> Vec<u64> {
    let mut fixed = vec![0; first_pair(vertices) + 1];
    add_fixed_graphs(vertices, &mut Vec::new(), &mut fixed);
    fixed.into_iter().map(|count| (count / factorial(vertices)) as u64).collect()
}

/// Adds the graphs fixed by each permutation whose longest cycles are `cycles`, with `rest`
/// vertices left over.
fn add_fixed_graphs(rest: usize, cycles: &mut Vec<usize>, fixed: &mut [u128]) {
    for length in 1..=rest.min(cycles.last().copied().unwrap_or(rest)) {
        cycles.push(length);
        add_fixed_graphs(rest - length, cycles, fixed);
        cycles.pop();
    }
    if rest > 0 {
        return;
    }
    // A fixed graph has all or none of each orbit of pairs.
    let mut graphs = vec![0; fixed.len()];
    graphs[0] = permutations_with(cycles);
    for orbit in pair_orbits(cycles) {
        for edges in (orbit..graphs.len()).rev() {
            graphs[edges] += graphs[edges - orbit];
        }
    }
    fixed.iter_mut().zip(graphs).for_each(|(total, count)| *total += count);
}

/// The sizes of the orbits of pairs under a permutation with these cycles.
fn pair_orbits(cycles: &[usize]) -> Vec<usize> {
    let mut orbits = Vec::new();
    for (index, &length) in cycles.iter().enumerate() {
        orbits.extend(std::iter::repeat_n(length, (length - 1) / 2));
        orbits.extend(length.is_multiple_of(2).then_some(length / 2));
        for &other in &cycles[..index] {
            let common = (1..=length).rfind(|d| length % d == 0 && other % d == 0).unwrap_or(1);
            orbits.extend(std::iter::repeat_n(length * other / common, common));
        }
    }
    orbits
}

fn permutations_with(cycles: &[usize]) -> u128 {
    let symmetries = |run: &[usize]| (run[0] as u128).pow(run.len() as u32) * factorial(run.len());
    factorial(cycles.iter().sum()) / cycles.chunk_by(usize::eq).map(symmetries).product::<u128>()
}

fn factorial(number: usize) -> u128 {
    (1..=number as u128).product()
}
