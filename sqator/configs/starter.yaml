# Rebuilds the packaged model: sqator train --config starter --out sqator/starter
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
layers: 4
vocabulary: 24000
material_pairs: 40000
validation_share: 0.05
epochs: 2
encoder_learning_rate: 2.0e-4
head_learning_rate: 1.5e-3
