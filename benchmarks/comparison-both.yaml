# The first table of docs/comparison.md: every network starts from the same public encoder.
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
layers: 4
vocabulary: 24000
material_pairs: 2400
epochs: 2
batch_size: 16
encoder_learning_rate: 2.0e-4
