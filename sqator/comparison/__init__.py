"""Train and measure several methods on the same splits. docs/comparison.md describes it."""
