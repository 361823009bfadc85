//! Compares each kernel with a reference implementation.

use rand::RngExt;

use super::test_cases::{assert_close, get_row, iter_test_cases};
use super::*;
use crate::split::Criterion;

const NO_SAMPLING: GradientSampling = GradientSampling { relative_threshold: 0.0, hessian_scale: 1.0 };

#[test]
fn active_rows_have_positive_path_weight_and_weight() {
    for mut case in iter_test_cases() {
        let (path_weights, weights) = (case.generate_gate(), case.generate_gate());
        let (mut set, mut rows) = (RowSet::default(), vec![7]);
        case.dispatcher.find_active_rows(&path_weights, &weights, &mut set);
        set.collect_rows(&mut rows);
        let is_active = |row: usize| path_weights[row] > 0.0 && weights[row] > 0.0;
        let expected: Vec<u32> = (0..case.row_count as u32).filter(|&row| is_active(row as usize)).collect();
        assert_eq!(rows, expected);
        for row in 0..case.row_count {
            assert_eq!(set.contains(row), is_active(row));
            set.set(row, !is_active(row));
        }
        assert!((0..case.row_count).all(|row| set.contains(row) != is_active(row)));
    }
}

#[test]
fn child_weights_sum_to_the_parent_and_the_basis_is_centered() {
    for mut case in iter_test_cases() {
        let (parent, weights) = (case.generate_vector(0.1..1.0), case.generate_vector(0.1..3.0));
        let mut activations =
            SplitActivations { gate: case.generate_gate(), ..SplitActivations::new(case.row_count) };
        case.dispatcher.compute_child_weights(&parent, &weights, &mut activations);
        let SplitActivations { gate, child_path_weights: [left, right], right_fraction, basis, .. } =
            activations;
        let get_weight = |row: usize| f64::from(parent[row] * weights[row]);
        let expected_fraction =
            case.sum_rows(|row| get_weight(row) * f64::from(gate[row])) / case.sum_rows(get_weight);
        assert_close(right_fraction, expected_fraction, 1e-6);
        for row in 0..case.row_count {
            assert_close(left[row], parent[row] * (1.0 - gate[row]), 1e-6);
            assert_close(right[row], parent[row] * gate[row], 1e-6);
            assert_close(basis[row], parent[row] * (gate[row] - expected_fraction as f32), 1e-6);
        }
    }
}

#[test]
fn linear_algebra_matches_scalar_loops() {
    for (mut case, count) in iter_test_cases().zip([1, 2, 5, 8, 11].into_iter().cycle()) {
        let (vectors, weights) = (case.generate_vectors(count, -1.0..1.0), case.generate_vector(0.0..2.0));
        let bases: Vec<&RowVector> = vectors.iter().collect();
        let coefficients: Vec<f64> = (0..count).map(|index| index as f64 - 1.5).collect();
        let mut sum = case.generate_vector(5.0..6.0);
        case.dispatcher.compute_linear_combination(&bases, &coefficients, &mut sum);
        case.dispatcher.add_scaled(&weights, 3.0, &mut sum);
        for row in 0..case.row_count {
            let values = get_row(&vectors, row);
            let combination: f64 =
                values.iter().zip(&coefficients).map(|(value, coefficient)| value * coefficient).sum();
            assert_close(sum[row], combination + 3.0 * f64::from(weights[row]), 1e-5);
        }
        let (mut products, mut matrix) = (vec![9.0; count], Vec::new());
        case.dispatcher.compute_dot_products(&bases, &weights, &mut products);
        case.dispatcher.compute_gram_matrix(&bases, &weights, &mut GramScratch::default(), &mut matrix);
        for (i, left) in vectors.iter().enumerate() {
            assert_close(products[i], case.sum_rows(|row| f64::from(left[row] * weights[row])), 1e-4);
            for (j, right) in vectors.iter().enumerate() {
                let expected = case.sum_rows(|row| f64::from(left[row] * right[row] * weights[row]));
                assert_close(matrix[i * count + j], expected, 1e-4);
            }
        }
    }
}

#[test]
fn gradient_sampling_keeps_large_gradients_and_preserves_the_sum() {
    for mut case in iter_test_cases().filter(|case| case.row_count > 4000) {
        let uniform = case.generate_vector(0.0..1.0);
        let gradients = RowVector::from_values(uniform[..case.row_count].iter().map(|value| value.powi(8)));
        let derivatives =
            Derivatives { gradients: vec![gradients.clone()], hessians: vec![case.create_zeros()] };
        let weights = case.generate_vector(0.5..1.0);
        let (mut sample, mut sampling_weights, mut rows) =
            (RowSet::default(), RowVector::default(), Vec::new());
        let node_rows = NodeRows { path_weights: None, weights: &weights, derivatives: &derivatives };
        let sampling = GradientSampling { relative_threshold: 0.6, hessian_scale: 1.0 };
        case.dispatcher.sample_rows_by_gradient(node_rows, sampling, &mut sample, &mut sampling_weights);
        sample.collect_rows(&mut rows);
        assert!(rows.len() < case.row_count / 4);
        let is_always_sampled = |row: usize| sample.contains(row) && sampling_weights[row] == 1.0;
        assert!((0..case.row_count).all(|row| gradients[row] < 0.4 || is_always_sampled(row)));
        let estimate: f32 =
            rows.iter().map(|&row| gradients[row as usize] * sampling_weights[row as usize]).sum();
        assert_close(estimate, gradients.sum(), 0.03);
    }
}

#[test]
fn histograms_sum_each_bin() {
    for (mut case, output_count) in iter_test_cases().zip([1, 3, 4, 8, 19].into_iter().cycle()) {
        let (path_weights, weights) = (case.generate_gate(), case.generate_gate());
        let derivatives = &Derivatives {
            gradients: case.generate_vectors(output_count, -1.0..1.0),
            hessians: case.generate_vectors(output_count, 0.0..1.0),
        };
        let bin_counts = [2, 256, 33, 5, 9, 1, 4];
        let bins: [Vec<u16>; _] = bin_counts.map(|bin_count| {
            (0..case.row_count).map(|_| case.rng.random_range(0..bin_count) as u16).collect()
        });
        let mut builder = HistogramBuilder::default();
        for (has_path_weights, columns) in
            [(true, &[6, 0, 1, 2, 3, 4, 5][..]), (false, &[1, 3]), (true, &[2])]
        {
            let path_weights = has_path_weights.then_some(&path_weights);
            builder.gather_rows(
                case.dispatcher,
                NodeRows { path_weights, weights: &weights, derivatives },
                NO_SAMPLING,
            );
            let mut visited_columns = Vec::new();
            let get_bins = |column: usize| (&bins[column][..], bin_counts[column]);
            builder.build_histograms(case.dispatcher, columns, get_bins, |column, histogram| {
                visited_columns.push(column);
                for output in 0..output_count {
                    let mut expected = vec![[0.0; 2]; bin_counts[column]];
                    for row in 0..case.row_count {
                        let scale = path_weights.map_or(1.0, |path_weights| path_weights[row]);
                        let sums = &mut expected[bins[column][row] as usize];
                        sums[0] += derivatives.gradients[output][row] * scale;
                        sums[1] += derivatives.hessians[output][row] * scale * scale;
                    }
                    let actual: Vec<_> =
                        (0..bin_counts[column]).map(|bin| histogram.get_sums(bin, output)).collect();
                    assert_eq!(actual, expected);
                }
            });
            assert_eq!(visited_columns, columns);
        }
    }
}

/// The gain of a split whose gate in each bin is `gates[bin]`, from the definition of `criterion`.
fn compute_reference_gain(histogram: Histogram, gates: &[f64], criterion: Criterion) -> f64 {
    let compute_output_gain = |output| {
        let sum_bins = |compute_addend: &dyn Fn(f64, f64, f64) -> f64| -> f64 {
            let bins = gates
                .iter()
                .enumerate()
                .map(|(bin, &gate)| (gate, histogram.get_sums(bin, output).map(f64::from)));
            bins.map(|(gate, [gradient, hessian])| compute_addend(gate, gradient, hessian)).sum()
        };
        let Criterion::NewSplit { l2_regularization } = criterion else {
            return -sum_bins(&|gate, gradient, hessian| gradient * gate + hessian * gate * gate / 2.0);
        };
        let mean_gate = sum_bins(&|gate, _, hessian| gate * hessian) / sum_bins(&|_, _, hessian| hessian);
        let curvature = sum_bins(&|gate, _, hessian| hessian * (gate - mean_gate).powi(2));
        let gradient = sum_bins(&|gate, gradient, _| gradient * (gate - mean_gate));
        gradient.powi(2) / (2.0 * (curvature + f64::from(l2_regularization)))
    };
    (0..histogram.output_count).map(compute_output_gain).sum()
}

#[test]
fn ramp_scan_matches_exhaustive_search() {
    const FUZZY_PENALTY: f64 = 0.05;
    let settings = [
        (Criterion::NewSplit { l2_regularization: 1.0 }, 1),
        (Criterion::ReplaceGate, 1),
        (Criterion::NewSplit { l2_regularization: 0.3 }, 3),
    ];
    let cases = iter_test_cases().flat_map(|case| settings.map(|setting| (case.clone(), setting)));
    for (mut case, (criterion, output_count)) in cases {
        for (bin_count, width_mask, missing_bin_count) in
            [(2, !1, 0), (17, !1, 1), (18, 0b10, 0), (32, !1, 1), (32, 0b1001_0110, 0)]
        {
            // With positions that double from bin to bin, prefix sums of squares would lose all precision.
            let positions: Vec<f32> = (0..bin_count).map(|bin| 2_f32.powi(bin as i32 - 18)).collect();
            let positions = BinPositions::new(&positions, width_mask);
            let bins: Vec<u16> = (0..case.row_count)
                .map(|_| case.rng.random_range(0..bin_count + missing_bin_count) as u16)
                .collect();
            let derivatives = &Derivatives {
                gradients: case.generate_vectors(output_count, -1.0..1.0),
                hessians: case.generate_vectors(output_count, 0.1..1.0),
            };
            let (weights, mut builder) = (&case.generate_vector(0.5..1.0), HistogramBuilder::default());
            builder.gather_rows(
                case.dispatcher,
                NodeRows { path_weights: None, weights, derivatives },
                NO_SAMPLING,
            );
            let get_bins = |_| (&bins[..], bin_count + 1);
            builder.build_histograms(case.dispatcher, &[0], get_bins, |_, histogram| {
                let compute_penalized_gain =
                    |from: usize, to: usize, missing_goes_right: bool, is_inverted: bool| {
                        let gates: Vec<f64> = (0..bin_count)
                            .map(|bin| f64::from(positions.compute_membership(from, to, bin)))
                            .chain([f64::from(missing_goes_right)])
                            .map(|gate| if is_inverted { 1.0 - gate } else { gate })
                            .collect();
                        let penalty = if to > from + 1 { FUZZY_PENALTY } else { 0.0 };
                        compute_reference_gain(histogram, &gates, criterion) - penalty
                    };
                let is_feasible = |from: usize, to: usize, _| bin_count < 32 || (from + to) % 3 == 1;
                let expected_gain = (0..bin_count)
                    .flat_map(|to| (0..to).map(move |from| (from, to)))
                    .filter(|&(from, to)| width_mask >> (to - from) & 1 == 1 && is_feasible(from, to, false))
                    .flat_map(|(from, to)| {
                        [0, 1, 2, 3]
                            .map(|variant| compute_penalized_gain(from, to, variant & 1 == 1, variant > 1))
                    })
                    .fold(f64::MIN, f64::max);

                let options = RampScanOptions {
                    width_credits: &std::array::from_fn(
                        |width| if width > 1 { -FUZZY_PENALTY as f32 } else { 0.0 },
                    ),
                    is_feasible: (bin_count == 32).then_some(&is_feasible),
                };
                let scratch = &mut RampScanScratch::default();
                let ramp = case
                    .dispatcher
                    .find_best_ramp(&positions, histogram, criterion, options, scratch)
                    .unwrap();
                assert_close(ramp.gain, expected_gain, 2e-3);
                let recomputed_gain =
                    compute_penalized_gain(ramp.from, ramp.to, ramp.missing_goes_right, ramp.is_inverted);
                assert_close(recomputed_gain, expected_gain, 2e-3);
            });
        }
    }
}

#[test]
fn score_gate_derivative_is_the_score_change_from_gate_zero_to_one() {
    for mut case in iter_test_cases() {
        let (path_weights, gates) = (case.generate_gate(), [0; 4].map(|_| case.generate_gate()));
        // Two splits are on the root split's right child, and one is on a grandchild.
        let splits: Vec<DescendantSplit> = [0, 2, 2, 3]
            .into_iter()
            .enumerate()
            .map(|(index, node)| DescendantSplit {
                gate: &gates[index],
                right_fraction: 0.2 * index as f32,
                coefficient: 1.5 - index as f32,
                node,
                left_child: 2 * index + 1,
            })
            .collect();
        let (node_values, mut derivatives) = (&mut [SimdBlock([3.0; LANES]); 9], case.create_zeros());
        case.dispatcher.compute_score_gate_derivative(&path_weights, &splits, node_values, &mut derivatives);
        for row in 0..case.row_count {
            let compute_score = |root_gate: f32| {
                let (mut node_weights, mut score) = ([path_weights[row]; 9], 0.0);
                for (index, split) in splits.iter().enumerate() {
                    let gate = if index == 0 { root_gate } else { split.gate[row] };
                    let parent_weight = node_weights[split.node];
                    node_weights[split.left_child] = parent_weight * (1.0 - gate);
                    node_weights[split.left_child + 1] = parent_weight * gate;
                    score += split.coefficient * parent_weight * (gate - split.right_fraction);
                }
                score
            };
            assert_close(derivatives[row], compute_score(1.0) - compute_score(0.0), 1e-5);
        }
    }
}

#[test]
fn quadratic_fit_is_exact_for_squared_error() {
    for mut case in iter_test_cases() {
        let (scores, score_derivatives) = (case.generate_vector(-2.0..2.0), case.generate_vector(-2.0..2.0));
        let gate = case.generate_gate();
        let losses = [GateValue::Zero, GateValue::Interior, GateValue::One].map(|value| {
            let mut new_scores = case.create_zeros();
            case.dispatcher.compute_scores_at_gate(
                &scores,
                &score_derivatives,
                &gate,
                value,
                &mut new_scores,
            );
            RowVector::from_values(new_scores.iter().map(|score| score * score / 2.0))
        });
        let mut derivatives = Derivatives::new(case.row_count, 1);
        case.dispatcher.fit_quadratic_loss(&losses, &gate, &mut derivatives);
        for row in 0..case.row_count {
            let score_derivative = score_derivatives[row];
            let score_at_zero = scores[row] - gate[row] * score_derivative;
            assert_close(derivatives.gradients[0][row], score_at_zero * score_derivative, 1e-4);
            assert_close(derivatives.hessians[0][row], score_derivative * score_derivative, 1e-4);
        }
    }
}

#[test]
fn sparse_bins_scatter_and_gather_every_cell_width() {
    for (mut case, width) in iter_test_cases().zip([4, 8, 12, 16, 48].into_iter().cycle()) {
        let mut matrix = SparseBins { row_starts: vec![0], bins: Vec::new() };
        for _ in 0..case.row_count {
            matrix.bins.extend((0..9).filter(|_| case.rng.random_bool(0.4)));
            matrix.row_starts.push(matrix.bins.len());
        }
        let get_bins = |row: usize| &matrix.bins[matrix.row_starts[row]..matrix.row_starts[row + 1]];
        // Small integers have exact sums.
        let cells: Vec<f32> =
            (0..case.row_count * width).map(|_| f32::from(case.rng.random_range(-9..9_i8))).collect();
        let rows: Vec<u32> = (0..case.row_count as u32).step_by(2).collect();
        let (mut histogram, mut totals, mut gathered) =
            (vec![0.0; 9 * width], vec![0.0; width], cells.clone());
        case.dispatcher.scatter_to_bins(&matrix, &rows, &cells, &mut histogram, &mut totals);
        case.dispatcher.gather_from_bins(&matrix, &histogram, &totals, &mut gathered);
        for lane in 0..width {
            let sum_rows = |is_included: &dyn Fn(usize) -> bool| -> f32 {
                rows.iter()
                    .map(|&row| row as usize)
                    .filter(|&row| is_included(row))
                    .map(|row| cells[row * width + lane])
                    .sum()
            };
            assert_eq!(totals[lane], sum_rows(&|_| true));
            for bin in 0..9 {
                assert_eq!(
                    histogram[bin as usize * width + lane],
                    sum_rows(&|row| get_bins(row).contains(&bin))
                );
            }
            for row in 0..case.row_count {
                let bin_sum: f32 =
                    get_bins(row).iter().map(|&bin| histogram[bin as usize * width + lane]).sum();
                assert_eq!(gathered[row * width + lane], totals[lane] + bin_sum);
            }
        }
    }
}
