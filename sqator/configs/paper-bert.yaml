# The SQator paper's settings (section 4.1.2) with its BERT encoder.
method: sqator
encoder: hfl/chinese-bert-wwm-ext
encoder_learning_rate: 1.0e-6
head_learning_rate: 1.0e-3
batch_size: 8
epochs: 100
gamma: 0.1
lambda: 1.0
aggregator: minimum
threshold: otsu
# Plain Adam on every weight, for all the epochs.
schedule: constant
weight_decay: 0
gradient_clipping: 0
freeze_embeddings: false
patience: null
# Steps of 1e-6 are finer than half precision can hold.
saved_precision: float32
