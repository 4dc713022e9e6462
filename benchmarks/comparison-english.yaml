# The second table of docs/comparison.md. Each method names its own encoder.
epochs: 1
batch_size: 8
accumulation: 1
encoder_learning_rate: 1.0e-4
