//! The options that choose among named values.

use antwood_core::declare_choice;

declare_choice! {
    /// A learning algorithm.
    #[derive(Default)]
    pub enum Learner {
        /// An ant colony searches trees of crisp thresholds, fuzzy terms and category sets.
        #[default]
        Ant = "ant",
        /// The ant method as published: a colony per class merges paths of fuzzy terms into a tree.
        AntClassic = "ant-classic",
        /// An alternating tree for two classes, grown by AdaBoost.
        Adtree = "adtree",
        /// An alternating tree for any number of classes, grown by LogitBoost.
        Ladtree = "ladtree",
        /// A chain of tests on several columns at once, from rough sets.
        Rsh2 = "rsh2",
        /// A branch per value, on the column with the largest positive region.
        Hacrs = "hacrs",
        /// A branch per value, on the column with the highest information gain.
        Id3 = "id3",
        /// The greedy baseline, with exact thresholds.
        Cart = "cart",
    }
}

declare_choice! {
    /// The structure of a model.
    #[derive(Default)]
    pub enum Shape {
        /// Each node has at most one split, and the leaves hold the predictions.
        #[default]
        Tree = "tree",
        /// A node may have several splits, and a row's score is the sum over all the nodes that it reaches.
        Alternating = "alternating",
    }
}

declare_choice! {
    /// What the `ant` learner optimizes.
    #[derive(Default)]
    pub enum Objective {
        /// Generalization: the best predictions for rows that are not in the training data.
        #[default]
        NewRows = "new-rows",
        /// The minimum number of errors on the training rows.
        Error = "error",
    }
}

declare_choice! {
    /// The type of prediction problem.
    pub enum Task {
        /// The target is one of a set of classes.
        Classification = "classification",
        /// The target is a number.
        Regression = "regression",
    }
}

declare_choice! {
    /// The nodes at which each iteration of `adtree` searches for a split.
    #[derive(Default)]
    pub enum Search {
        /// At every node.
        #[default]
        All = "all",
        /// Along the path that always takes the child with the highest weight.
        Heaviest = "heaviest",
        /// Along the path that always takes the child where a pure split would have the highest gain.
        ZPure = "z-pure",
        /// Along a random path.
        Random = "random",
    }
}

declare_choice! {
    /// Which qualifying subset of columns an RSH2 node tests.
    #[derive(Default)]
    pub enum Selection {
        /// The first in rank order, as in the paper.
        First = "first",
        /// The one with the largest positive region.
        #[default]
        Largest = "largest",
    }
}
